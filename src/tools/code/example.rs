//! The coding agent's one worked example: read, edit, run, report. A test holds it to what the tools really say.

use serde_json::json;

use super::named;
use super::parses::PYTHON;
use crate::prompts::Job;
use crate::protocol::fenced;
use crate::tools::Example;

pub const OLD: &str = "# Greetings\ndef hail(name):\n    print(\"Hi\", name)\n\nhail(\"Al\")\n";

pub fn examples() -> Vec<Example> {
    let write = |mut example: Example, thought, content: &str, result| {
        example = example.step(thought, "", "", result);
        example.steps.iter_mut().next_back().into_iter().for_each(|step| step.call = fenced::call("hail.py", content));
        example
    };
    let run = json!({"command": format!("{PYTHON} hail.py")}).to_string();
    let create = write(Example::new("Write hail.py, which greets Al."), "I write the program.", OLD, "hail.py was created with 5 lines.")
        .finish("That is all.", "I created hail.py.");
    let change = Example::new(&format!("hail.py should greet Bo too. Fix it.\n{}", named::show("hail.py", OLD)));
    let change = write(change, "It greets only Al. I add Bo, and keep the rest.", &format!("{OLD}hail(\"Bo\")\n"), "hail.py was replaced and now has 6 lines.")
        .step("I check it.", "bash", &run, "Hi Al\nHi Bo\n[Exit status 0]")
        .finish("It works.", "I changed hail.py, and it now greets both.");
    [create, change].map(|example| Example { job: Job::Code, thinks_only_in_react: true, ..example }).into()
}
