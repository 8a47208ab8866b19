//! The agents that `think` has asked for. They are kept, since each remembers what it has seen of the game.

use serde_json::json;

use super::{Answered, Host};
use crate::api::{Agent, State};

/// Each may hold a search tree, so only the latest few are kept.
const MOST_KEPT: usize = 4;

/// By name, the latest last.
#[derive(Default)]
pub struct Thinkers(Vec<(String, Agent)>);

impl Thinkers {
    /// A seed starts the agent afresh.
    pub fn think(&mut self, state: &State, name: Option<String>, seed: Option<u64>, host: &dyn Host) -> Answered {
        let name = name.unwrap_or_else(|| "auto".into());
        let kept = self.0.iter().position(|(known, _)| *known == name).map(|place| self.0.remove(place).1);
        let mut agent = match kept.filter(|_| seed.is_none()) {
            Some(agent) => agent,
            None => Agent::new(&name, seed.unwrap_or_else(|| host.seed()))?,
        };
        let thought = agent.think(state);
        if self.0.len() == MOST_KEPT {
            self.0.remove(0);
        }
        self.0.push((name, agent));
        let (index, opinion) = thought?;
        let mut answer = json!(opinion);
        answer["move"] = index.into();
        Ok(answer)
    }
}
