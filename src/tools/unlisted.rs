//! A tool that can be called, but that the prompt leaves out.

use super::{Args, Context, Tool, ToolError};
use crate::Spec;

pub struct Unlisted<T>(pub T);

impl<T: Tool> Tool for Unlisted<T> {
    fn spec(&self) -> Spec {
        self.0.spec()
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        self.0.run(args, context)
    }

    fn read_only(&self) -> bool {
        self.0.read_only()
    }

    fn listed(&self) -> Option<Spec> {
        None
    }
}
