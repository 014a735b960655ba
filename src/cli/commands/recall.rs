//! After a fork, `ReadWeb[1]` must mean the first result that the model can see, though no search has run here.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex::Regex;
use serde_json::Value;

use crate::tools::{Args, Context, Tool, ToolError};
use crate::{Spec, text};

/// A line of a search's observation: its number first, and its whole URL last.
static HIT: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"(?m)^\[([0-9]+)\] .*\((https?://[^ \n…]+)\)$"));

/// Search or ReadWeb, with the recording's numbers and URLs. A live search makes those void.
struct Recalling {
    tool: Arc<dyn Tool>,
    hits: Arc<Mutex<Vec<(String, String)>>>,
}

/// Teaches `tools` the numbers of the newest of `searches` that found anything.
pub fn handles<'a>(tools: &mut [Arc<dyn Tool>], mut searches: impl Iterator<Item = &'a str>) {
    let Some(search) = searches.find(|search| HIT.is_match(search)) else { return };
    let hits = Arc::new(Mutex::new(HIT.captures_iter(search).map(|hit| (hit[1].into(), hit[2].into())).collect()));
    for tool in tools.iter_mut().filter(|tool| ["Search", "ReadWeb"].contains(&tool.spec().name())) {
        *tool = Arc::new(Recalling { tool: tool.clone(), hits: Arc::clone(&hits) });
    }
}

impl Recalling {
    /// `args`, with the URL in place of a result's number.
    fn spelled_out(&self, args: &Args) -> Option<Args> {
        let number = args.text("url").trim_start_matches(['[', '"', '\'', ' ']).split([']', '"', '\'']).next()?.trim();
        let hits = self.hits.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, url) = hits.iter().find(|(known, _)| known == number)?;
        let mut json: Value = serde_json::from_str(&args.to_string()).ok()?;
        json["url"] = url.as_str().into();
        Args::from_json(&self.spec(), &json.to_string()).ok()
    }
}

impl Tool for Recalling {
    fn spec(&self) -> Spec {
        self.tool.spec()
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        let said = self.tool.run(self.spelled_out(args).as_ref().unwrap_or(args), context)?;
        if self.spec().name() == "Search" && said.starts_with("[1] ") {
            self.hits.lock().unwrap_or_else(PoisonError::into_inner).clear();
        }
        Ok(said)
    }

    fn read_only(&self) -> bool {
        self.tool.read_only()
    }

    fn identity(&self, args: &Args) -> String {
        self.tool.identity(self.spelled_out(args).as_ref().unwrap_or(args))
    }
}
