//! The coding agent's one worked example: read, edit, run, report. A test holds it to what the tools really say.

use serde_json::json;

use super::parses::PYTHON;
use crate::prompts::Job;
use crate::tools::Example;

pub fn example() -> Example {
    // A small model writes far better code in a fence than inside JSON, so it drafts there and then copies.
    let code = "# Greetings\nprint(\"Hi Al\")\nprint(\"Hi Bo\")\n";
    let draft = format!("It greets only Al. So hail.py should be:\n```python\n{code}```\n");
    let old = "hail.py has 2 lines:\n```\n# Greetings\nprint(\"Hi Al\")\n```";
    let (write, run) = (json!({"path": "hail.py", "content": code}), json!({"command": format!("{PYTHON} hail.py")}));
    let example = Example::new("hail.py should greet Bo too. Fix it.")
        .step("I read the code first.", "read_file", r#"{"path": "hail.py"}"#, old)
        .step(&draft, "write_file", &write.to_string(), "hail.py was replaced and now has 3 lines.")
        .step("I check it.", "bash", &run.to_string(), "Hi Al\nHi Bo\n[Exit status 0]")
        .finish("It works.", "I changed hail.py, and it now greets both.");
    Example { job: Job::Code, ..example }
}
