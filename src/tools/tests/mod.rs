//! The tools over real sockets, against small servers that speak the services' formats.

mod engines;
mod evidence;
mod hostile;
mod read;
mod search;
mod server;
#[allow(dead_code, reason = "the tests of the command use the rest")]
#[path = "../../../tests/cli/socket.rs"]
mod socket;
mod weather;
mod world;

use std::sync::Arc;

use super::search::Web;
use super::web::{Live, Sources};
use crate::tool::{Args, Context, Tool, ToolError};
use crate::{Cancel, Guard};
use server::Server;

/// Every source off, so that no test can reach a real service.
fn no_sources() -> Sources {
    let (duckduckgo, bing, wikipedia, geocoding, weather, wttr) = Default::default();
    Sources {
        duckduckgo,
        bing,
        wikipedia,
        geocoding,
        weather,
        wttr,
        ..Sources::default()
    }
}

/// A web that may read the pages of `server`.
fn reading(server: &Server) -> Live {
    Live::new(Sources {
        allow_hosts: vec![server.host()],
        ..no_sources()
    })
}

/// The three tools, and what the loop would tell them.
struct Kit {
    tools: Vec<Arc<dyn Tool>>,
    question: &'static str,
    room: usize,
    cancel: Cancel,
}

impl Kit {
    fn new(web: impl Web + 'static) -> Self {
        Self::without(web, &[])
    }

    fn without(web: impl Web + 'static, off: &[Guard]) -> Self {
        let plainer = |tool| {
            off.iter().fold(tool, |tool: Arc<dyn Tool>, guard| {
                tool.without(*guard).unwrap_or(tool)
            })
        };
        let tools = super::search::tools(Arc::new(web))
            .into_iter()
            .map(plainer)
            .collect();
        Self {
            tools,
            question: "",
            room: 1000,
            cancel: Cancel::default(),
        }
    }

    fn bind(&self, name: &str, input: &str) -> (&dyn Tool, Args) {
        let tool = self
            .tools
            .iter()
            .find(|tool| tool.spec().name() == name)
            .unwrap();
        (&**tool, Args::bind(&tool.spec(), input).unwrap())
    }

    /// A context with the sizes of the small profile.
    fn context<'a>(&'a self, report: crate::types::event::Report<'a>) -> Context<'a> {
        let mut context = Context::new(self.question, &self.cancel, self.room, report);
        context.sizes = crate::Profile::small()
            .table(crate::profile::Job::Ask)
            .sizes(16_384, 1);
        context
    }

    fn try_run(&self, name: &str, input: &str) -> Result<String, ToolError> {
        let (tool, args) = self.bind(name, input);
        tool.run(&args, &mut self.context(&mut |_| {}))
    }

    /// The observation or the error, with `HOST` for each server's address.
    fn run(&self, name: &str, input: &str) -> String {
        let failed = |error: ToolError| {
            format!(
                "{}: {error}",
                if error.passing { "Passing" } else { "Error" }
            )
        };
        let shown = self.try_run(name, input).unwrap_or_else(failed);
        regex::Regex::new(r"127\.0\.0\.1:\d+")
            .unwrap()
            .replace_all(&shown, "HOST")
            .into_owned()
    }

    fn same(&self, name: &str, one: &str, other: &str) -> bool {
        let identity = |input| {
            let (tool, args) = self.bind(name, input);
            tool.identity(&args)
        };
        identity(one) == identity(other)
    }
}

/// A page of some thousands of words, with `fact` near its end.
fn long_page(title: &str, fact: &str) -> String {
    let filler = |n| {
        format!(
            "<p>Note {n} says that the {title} is much visited, and that walkers admire the view.</p>"
        )
    };
    let (before, after): (String, String) = (
        (1..200).map(filler).collect(),
        (200..210).map(filler).collect(),
    );
    format!(
        "<title>{title}</title><nav>Home</nav><article>{before}<p>{fact}</p>{after}</article><footer>Terms</footer>"
    )
}
