//! Playing a lesson's `recordings/*.jsonl`.
//!
//! The first line names the model, the date and the question. Each further line is a step's request
//! with the chunks of its reply, or a tool's result.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::arguments::Arguments;
use super::connect::Api;
use super::server::StandIn;
use super::{NAME, Result, note};

/// The name that stands for the model when the replies come from a script.
pub const SCRIPTED: &str = "scripted";

type Recording = Vec<Value>;

struct Replay {
    model: String,
    how_to_go_live: String,
    /// The step, and the recordings that have matched every request so far. One question has several
    /// when the run depends on what the user types.
    state: Mutex<(u64, Vec<Recording>)>,
}

pub fn load(api: Api, arguments: &Arguments) -> Result<Arc<dyn StandIn>> {
    let all = read_all()?;
    let how_to_go_live = how_to_go_live(api, arguments);
    let fitting: Vec<_> = all.iter().filter(|recording| fits(recording, arguments)).cloned().collect();
    let Some(header) = fitting.first().map(|recording| &recording[0]) else {
        let mut commands: Vec<_> = all.iter().map(|recording| command(&recording[0])).collect();
        commands.dedup();
        let commands = commands.join("\n");
        return Err(
            format!("No recording covers this question. These are recorded:\n{commands}\n{how_to_go_live}").into()
        );
    };
    let model = text(&header["model"]).to_string();
    if model == SCRIPTED {
        note("scripted: these replies were written for the lesson, and no model is running");
    } else {
        note(&format!("recording: {model}, {}", text(&header["date"])));
    }
    if fitting.iter().flatten().any(|line| line["chunks"].is_array() && line.get("request").is_none()) {
        note("this replay gives the same replies whatever you change; to test a change, use a live model");
    }
    Ok(Arc::new(Replay { model, how_to_go_live, state: Mutex::new((0, fitting)) }))
}

/// Whether a script stands in for this run, which means that the small model could not do it.
pub fn is_scripted(arguments: &Arguments) -> bool {
    read_all()
        .unwrap_or_default()
        .iter()
        .any(|recording| fits(recording, arguments) && recording[0]["model"] == SCRIPTED)
}

fn fits(recording: &Recording, arguments: &Arguments) -> bool {
    recording[0]["question"] == arguments.question && recording[0]["flags"] == json!(arguments.own_flags)
}

impl StandIn for Replay {
    fn model(&self) -> String {
        self.model.clone()
    }

    fn reply(&self, _: &str, request: &Value) -> Result<Vec<Value>> {
        let (step, recordings) = &mut *self.state.lock()?;
        *step += 1;
        // Lesson 9's requests are worded by the library, so its recordings leave them out.
        let answers = |line: &&Value| {
            line["step"] == *step && line["chunks"].is_array() && line.get("request").is_none_or(|sent| sent == request)
        };
        let chunks = recordings.iter().flatten().find(answers).and_then(|line| line["chunks"].as_array());
        let Some(chunks) = chunks.cloned() else {
            let recorded =
                recordings.iter().flatten().find(|line| line["step"] == *step && line["request"].is_object());
            let why = recorded.and_then(|line| difference("request", &line["request"], request));
            return Err(self.not_covered(*step, &why.unwrap_or("It ends before that.".into())).into());
        };
        recordings.retain(|recording| recording.iter().any(|line| answers(&line)));
        Ok(chunks)
    }

    fn tool(&self, name: &str, _: &dyn Fn() -> Result<String>) -> Result<String> {
        let (step, recordings) = &*self.state.lock()?;
        let line = recordings.iter().flatten().find(|line| line["step"] == *step && line["tool"] == name);
        let line = line.ok_or_else(|| self.not_covered(*step, &format!("It has no result for {name:?}.")))?;
        note("not run: this result is from the recording");
        Ok(text(&line["result"]).into())
    }
}

impl Replay {
    fn not_covered(&self, step: u64, why: &str) -> String {
        format!(
            "The recording does not cover request {step}, so only a live model can go on from here.\n{why}\n\
             If you changed a lesson, this one or one that it borrows from, `git restore lessons` undoes all such \
             changes.\n{}",
            self.how_to_go_live
        )
    }
}

/// The first place where two requests differ. `place` names these two parts of them.
fn difference(place: &str, recorded: &Value, now: &Value) -> Option<String> {
    match (recorded, now) {
        _ if recorded == now => None,
        (Value::Object(old), Value::Object(new)) => old
            .keys()
            .chain(new.keys())
            .find_map(|key| difference(&format!("{place}.{key}"), &recorded[key], &now[key])),
        (Value::Array(old), Value::Array(new)) => (0..old.len().max(new.len()))
            .find_map(|index| difference(&format!("{place}[{index}]"), &recorded[index], &now[index])),
        _ => {
            let [old, new] =
                [recorded, now].map(|part| if part.is_null() { "nothing".into() } else { part.to_string() });
            // In a long prompt, show the part that changed.
            let from = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count().saturating_sub(30);
            let [old, new] = [old, new].map(|text| {
                let part: String = text.chars().skip(from).take(70).collect();
                let cut = |is_cut| if is_cut { "…" } else { "" };
                format!("{}{part}{}", cut(from > 0), cut(text.chars().count() > from + 70))
            });
            Some(format!("It differs at {place}:\n  recorded: {old}\n  now:      {new}"))
        }
    }
}

fn how_to_go_live(api: Api, arguments: &Arguments) -> String {
    let first = if arguments.has("--replay") { "leave out --replay. If you have no model, " } else { "" };
    let ollama = format!("To go live, {first}start Ollama (https://ollama.com) and run `ollama pull qwen3.5:4b`.");
    match api {
        Api::Ollama => ollama,
        Api::OpenAi => format!("{ollama}\nOr set OPENAI_BASE_URL, OPENAI_API_KEY and THINKLOOP_MODEL."),
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The command that plays a recording.
fn command(header: &Value) -> String {
    let questions: String = text(&header["question"]).lines().map(|line| format!(" \"{line}\"")).collect();
    let flags = header["flags"].as_array().into_iter().flatten();
    let flags: String = flags.map(|flag| format!(" {}", text(flag))).collect();
    format!("  cargo lesson {NAME}{questions}{}{flags}", if flags.is_empty() { "" } else { " --" })
}

fn read_all() -> Result<Vec<Recording>> {
    // Asked of Cargo first: it does not build again when the checkout has been moved or copied.
    let root = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let folder = PathBuf::from(root).join("lessons").join(NAME).join("recordings");
    let damaged = |path: &Path| format!("{} is missing or damaged. Restore it with `git restore`.", path.display());
    let mut files: Vec<_> =
        folder.read_dir().map_err(|_| damaged(&folder))?.flatten().map(|file| file.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    files.iter().map(|file| read(file).ok_or_else(|| damaged(file).into())).collect()
}

fn read(file: &Path) -> Option<Recording> {
    let text = std::fs::read_to_string(file).ok()?;
    let lines = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter();
    lines.map(|line| line.ok()).collect::<Option<Recording>>().filter(|lines| !lines.is_empty())
}
