//! Makes a [`Tool`] from a closure.

use super::{Args, Context, Tool, ToolError};
use crate::Spec;

type Run = dyn Fn(&Args) -> Result<String, ToolError> + Send + Sync;

/// The tool that [`from_fn`] makes.
pub struct FnTool {
    spec: Spec,
    run: Box<Run>,
    read_only: bool,
}

/// A tool that calls `run` with arguments that have been checked against `spec`.
pub fn from_fn(
    spec: Spec,
    run: impl Fn(&Args) -> Result<String, ToolError> + Send + Sync + 'static,
) -> FnTool {
    FnTool {
        spec,
        run: Box::new(run),
        read_only: false,
    }
}

impl FnTool {
    /// Declares that the tool changes nothing, so that it may run in parallel with other such
    /// tools.
    pub fn read_only(self) -> Self {
        Self {
            read_only: true,
            ..self
        }
    }
}

impl Tool for FnTool {
    fn spec(&self) -> Spec {
        self.spec.clone()
    }

    fn run(&self, args: &Args, _: &mut Context) -> Result<String, ToolError> {
        (self.run)(args)
    }

    fn read_only(&self) -> bool {
        self.read_only
    }
}
