//! The coding agent's worked examples: create, read and change, mend and run. A test holds them to what the tools say.

use serde_json::json;

use super::named::show;
use super::parses::PYTHON;
use crate::prompts::{self, Job};
use crate::tools::Example;

pub const STYLE: &str = "p { color: grey; }\nh1 { color: black; }\n";
pub const CODE: &str = "def twice(n):\n    return n * 2\n\ndef half(n):\n    return n / 3\n";
pub const TEST: &str = "from share import half\nassert half(6) == 3\n";

pub fn examples() -> Vec<Example> {
    // In English, since each example's language is copied for its kind of job. `language` asks for Chinese.
    let create = Example::new("Write a script hail.js that greets Al.")
        .write("", "hail.js", "console.log(\"Hi Al\");\n", "hail.js was created with 1 line.")
        .finish("It is written.", "I created hail.js.");

    let read = format!("site.css has 2 lines:\n```\n{STYLE}```");
    let change = Example::new("Make the heading red.")
        .step("", "read_file", r#"{"path": "site.css"}"#, &read)
        .write("", "site.css", &STYLE.replace("black", "red"), "site.css was replaced and now has 2 lines.")
        .finish("That is all.", "I made the heading red in site.css.");

    let task = "test_share.py fails. Fix it.";
    let files = prompts::named_files(&[show("test_share.py", TEST), show("share.py", CODE)], task);
    let run = json!({"command": format!("{PYTHON} test_share.py")}).to_string();
    let mend = Example::new(&format!("{task}\n{files}"))
        .write("", "share.py", &CODE.replace('3', "2"), "share.py was replaced and now has 5 lines.")
        .step("", "bash", &run, "[Exit status 0]")
        .finish("It passes.", "I fixed half in share.py.");

    [create, change, mend].map(|example| Example { job: Job::Code, ..example }).into()
}
