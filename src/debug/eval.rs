//! Works out an expression in a position.

use serde::Serialize;

use super::Debugger;
use super::reason::{Explanation, Reason};
use super::recorder::Purpose;
use super::words::Words;
use crate::board::SiteType;
use crate::diagnostic::Colour;
use crate::engine::Cx;
use crate::game::{Error, Play, Sight, choices, plain_text};
use crate::ir::{AnyExpr, Value};
use crate::limits;
use crate::view::text::{self, Marks, Style};

#[derive(Serialize)]
#[serde(untagged)]
enum Plain {
    Truth(bool),
    Number(i32),
    Decimal(f32),
    Numbers(Vec<i32>),
    /// The names of sites, or the texts of moves.
    Names(Vec<String>),
}

#[derive(Serialize)]
pub struct Answer {
    value: Plain,
    /// `number`, `condition`, `region`, `numbers`, `decimal` or `moves`.
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(skip)]
    text: String,
    #[serde(skip)]
    marks: Option<Marks>,
    /// What decided a condition.
    #[serde(skip)]
    cause: Explanation,
}

impl Answer {
    /// It ends with a newline. A region is marked on the board of the game that it was asked of.
    pub fn render(&self, play: &Play<'_>, colour: Colour) -> String {
        let board = self
            .marks
            .as_ref()
            .map(|marks| text::marked(play.game(), play.cx(), marks, Style { colour, ..Style::PLAIN }) + "\n");
        board.unwrap_or_default() + &self.in_words(colour)
    }

    /// The same without the board.
    pub fn in_words(&self, colour: Colour) -> String {
        format!("{}\n{}", text::paragraphs(&self.text), self.cause.render_reasons(colour))
    }
}

/// The expression may use the description's defines and options. It sees the dice as they have been rolled.
pub fn evaluate(play: &Play<'_>, expression: &str) -> Result<Answer, Error> {
    if expression.len() > limits::FILE_BYTES {
        return Err(Error::Invalid("the expression is longer than a description may be".into()));
    }
    let debugger = Debugger::asking(play.game(), Some(expression))?;
    let question =
        debugger.program().question.as_ref().ok_or_else(|| Error::Invalid("there is no expression".into()))?;
    // A region does not know its type of site, so the expression's own word for it is taken.
    let named = expression
        .split(|c: char| !c.is_alphabetic())
        .find_map(|word| SiteType::ALL.into_iter().find(|kind| kind.name() == word));
    let (mut cx, words) =
        (debugger.reach(play), named.map_or(debugger.words(), |site_type| Words { site_type, ..debugger.words() }));
    let work_out = |cx: &mut Cx<'_>| {
        Sight { cx: play.cx(), viewer: None }.roll().iter().for_each(|&action| cx.perform(action));
        value_of(question, cx)
    };
    let (value, steps) = debugger.recorder.record(Purpose::Effects, || cx.guarded(work_out));
    let value = value.map_err(|fault| debugger.game.fault(fault))?;
    let step = steps.iter().rfind(|step| step.node.identity() == question.identity());
    let test = step.filter(|step| step.truth().is_some() && (!step.children.is_empty() || !step.remark.is_empty()));
    let reasons: Vec<Reason> = test.map(|test| words.blame(test, Default::default())).into_iter().collect();
    let cause = Explanation::new(&debugger.game, String::new(), reasons);
    let (mut text, mut marks) = (words.value(&value), None);
    let (kind, value) = match value {
        Value::Truth(holds) => ("condition", Plain::Truth(holds)),
        Value::Number(number) => ("number", Plain::Number(number)),
        Value::Decimal(number) => ("decimal", Plain::Decimal(number)),
        Value::Numbers(numbers) => {
            text = format!("{{{}}}", numbers.iter().map(i32::to_string).collect::<Vec<_>>().join(" "));
            ("numbers", Plain::Numbers(numbers.to_vec()))
        }
        Value::Sites(sites) => {
            let names: Vec<String> = sites.iter().map(|site| words.site(site)).collect();
            (text, marks) = (counted(&names, "site"), Some(Marks { site_type: words.site_type, sites }));
            ("region", Plain::Names(names))
        }
        Value::Nothing | Value::Text(_) | Value::Written(_) => {
            let names = debugger.game.site_names();
            let texts: Vec<String> = match cx.list.all().iter().all(|head| head.decision) {
                true => choices(&cx, names).into_iter().map(|choice| choice.text).collect(),
                false => cx.list.all().iter().map(|&head| plain_text(&cx, names, head)).collect(),
            };
            text = counted(&texts, "move");
            ("moves", Plain::Names(texts))
        }
    };
    if let (AnyExpr::Int(number), &Plain::Number(found)) = (question, &value) {
        text = words.number(number, found);
    }
    Ok(Answer { value, kind, text, marks, cause })
}

fn counted(names: &[String], noun: &str) -> String {
    match names {
        [] => format!("no {noun}s"),
        [only] => format!("1 {noun}: {only}"),
        _ => format!("{} {noun}s: {}", names.len(), names.join(" ")),
    }
}

/// Moves are left in the list.
fn value_of(question: &AnyExpr, cx: &mut Cx<'_>) -> Value {
    match question {
        AnyExpr::Int(number) => Value::Number(number.eval(cx)),
        AnyExpr::Bool(test) => Value::Truth(test.eval(cx)),
        AnyExpr::Region(sites) => Value::Sites(sites.eval(cx)),
        AnyExpr::Ints(numbers) => Value::Numbers(numbers.eval(cx)),
        AnyExpr::Float(number) => Value::Decimal(number.eval(cx)),
        AnyExpr::Moves(moves) => {
            moves.eval(cx);
            Value::Nothing
        }
        _ => Value::Nothing,
    }
}
