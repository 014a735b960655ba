//! What the model can do. A tool is a name, a description and a function.

mod calculator;
pub(crate) mod environment;
mod local;
pub mod mcp;
pub(crate) mod secrets;
mod time;
pub(crate) mod web;

pub use crate::coding::{Proposal, coding};
pub use crate::tool::{Args, Context, Example, FnTool, Tool, ToolError, from_fn};
pub use calculator::Calculator;
pub use local::{Documents, docs, offline};
pub use time::Clock;
pub use web::{Sources, standard_with};

use std::sync::Arc;

/// The five bundled tools, over the real web: Calculator, Search, ReadWeb, GetWeather and GetCurrentTime.
pub fn standard() -> Vec<Arc<dyn Tool>> {
    over(Arc::new(web::Live::new(web::Sources::default())))
}

/// The five bundled tools, over `web`.
pub(crate) fn over(web: Arc<dyn web::Web>) -> Vec<Arc<dyn Tool>> {
    let mut tools: Vec<Arc<dyn Tool>> = vec![Arc::new(Calculator::default())];
    tools.extend(web::tools(web.clone()));
    tools.push(Arc::new(Clock { web: Some(web) }));
    tools
}
