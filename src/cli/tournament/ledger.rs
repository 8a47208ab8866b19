//! The folder of a tournament: a record of each game, and a file of rows that is only ever added to.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use crate::cli::play::saving::{Saving, Setting};
use crate::cli::{Failure, Outcome};
use crate::diagnostic::visible;
use crate::game::Play;
use crate::study::script::each_step;
use crate::study::tournament::Bout;

const ROWS: &str = "rows.jsonl";
const RECORDS: &str = "records";
const LONGEST_ROW: u64 = 1 << 20;

/// By pairing and number.
pub type Rows = BTreeMap<(String, u64), Bout>;

pub struct Ledger {
    folder: PathBuf,
    rows: File,
}

fn cannot_keep(folder: &Path, error: impl std::fmt::Display) -> Failure {
    Failure::WrongCall(format!("cannot keep the tournament in {}: {error}", folder.display()))
}

impl Ledger {
    /// Gives the rows that it has already.
    pub fn open(folder: &Path) -> Outcome<(Self, Rows)> {
        let opened = || {
            fs::create_dir_all(folder.join(RECORDS))?;
            let rows = File::options().append(true).create(true).open(folder.join(ROWS))?;
            Ok((read(&File::options().read(true).write(true).open(folder.join(ROWS))?)?, rows))
        };
        let (kept, rows) = opened().map_err(|error: io::Error| cannot_keep(folder, error))?;
        Ok((Self { folder: folder.into(), rows }, kept))
    }

    /// The record is written first, so a row never names one that is missing.
    pub fn add(&self, mut bout: Bout, play: &Play<'_>, game: &Path, defines: &[PathBuf]) -> Outcome<Bout> {
        let name = format!("{RECORDS}/{}-{}.record", bout.pairing, bout.game);
        let path = self.folder.join(bout.record.insert(name));
        // A run that was killed may have left a record without its row.
        fs::remove_file(&path).ok();
        let setting = Setting { game, defines, seed: bout.chance_seed, agents: bout.seats.join(",") };
        let mut saving = Saving::new(&path, None, setting, &play.after(0))?;
        each_step(play, |step, play| saving.push(step, play))?;
        saving.write(play)?;
        let line = visible(&serde_json::to_string(&bout).map_err(io::Error::from)?).into_owned() + "\n";
        (&self.rows).write_all(line.as_bytes()).map_err(|error| cannot_keep(&self.folder, error))?;
        Ok(bout)
    }
}

/// A last line that a crash has torn is cut off.
fn read(file: &File) -> io::Result<Rows> {
    let (mut reader, mut rows, mut whole) = (BufReader::new(file), Rows::new(), 0);
    for number in 1.. {
        let mut line = Vec::new();
        let length = (&mut reader).take(LONGEST_ROW).read_until(b'\n', &mut line)? as u64;
        let text = crate::source::decode(&line);
        let is_last = !line.ends_with(b"\n") && length < LONGEST_ROW;
        match serde_json::from_str::<Bout>(&text) {
            Ok(bout) if (0.0..=1.0).contains(&bout.score) => {
                rows.insert((bout.pairing.clone(), bout.game), bout);
                if is_last {
                    return (&*file).write_all(b"\n").map(|()| rows);
                }
            }
            _ if is_last && ("{\"variant\":".starts_with(&text) || text.starts_with("{\"variant\":")) => break,
            _ if text.trim().is_empty() => {}
            _ => return Err(io::Error::other(format!("line {number} of {ROWS} is not a row of a tournament"))),
        }
        whole += length;
    }
    file.set_len(whole).map(|()| rows)
}
