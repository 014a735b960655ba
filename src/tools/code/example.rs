//! The coding agent's one worked example: read, edit, run, report. A test holds it to what the tools really say.

use super::parses::PYTHON;
use crate::prompts::Job;
use crate::tools::Example;

pub fn example() -> Example {
    let example = Example::new("Make hail.py greet Bo instead.")
        .step(
            "I read it first.",
            "read_file",
            r#"{"path": "hail.py"}"#,
            "hail.py has 2 lines:\n```\nwho = 'Al'\nprint('Hi', who)\n```",
        )
        .step(
            "Only the first line must change.",
            "edit_file",
            r#"{"path": "hail.py", "old": "who = 'Al'", "new": "who = 'Bo'"}"#,
            "hail.py was edited at line 1.\nLines 1-2 are now:\n```\nwho = 'Bo'\nprint('Hi', who)\n```",
        )
        .step("I check it.", "bash", &format!(r#"{{"command": "{PYTHON} hail.py"}}"#), "Hi Bo\n[Exit status 0]")
        .finish("It works.", "I changed the name in hail.py. It now prints Hi Bo.");
    Example { job: Job::Code, thinks_only_in_react: true, ..example }
}
