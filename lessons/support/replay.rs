//! Playing a recording for as long as it covers the requests.
//! From there on, the learner plays the model.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use super::Result;
use super::arguments::Arguments;
use super::recording::{self, Recording, difference};
use super::server::{Sink, StandIn};
use super::terminal::{self, note, print};
use super::typed::Player;
use super::wire::{list, text};

struct Replay {
    model: String,
    how_to_go_on: String,
    state: Mutex<State>,
}

struct State {
    step: u64,
    /// Those that have matched every request so far.
    /// One question has several when the run depends on what the user types.
    /// With none left, the player replies.
    recordings: Vec<Recording>,
    player: Player,
}

pub fn load(arguments: &Arguments) -> Result<Arc<dyn StandIn>> {
    let all = recording::read_all()?;
    let how_to_go_on = how_to_go_on(arguments);
    let fits = |header: &Value| {
        header["question"] == arguments.question && header["flags"] == json!(arguments.own_flags)
    };
    let recordings: Vec<_> = all
        .iter()
        .filter(|recording| fits(&recording[0]))
        .cloned()
        .collect();

    let model = if let Some(header) = recordings.first().map(|recording| &recording[0]) {
        note(&format!(
            "recording: {}, {}",
            text(&header["model"]),
            text(&header["date"])
        ));
        text(&header["model"]).to_string()
    } else {
        let mut commands: Vec<_> = all
            .iter()
            .map(|recording| recording::command(&recording[0]))
            .collect();
        commands.sort();
        commands.dedup();
        let recorded = format!("These are recorded:\n{}", commands.join("\n"));
        if !terminal::somebody_types() {
            return Err(
                format!("No recording covers this question. {recorded}\n{how_to_go_on}").into(),
            );
        }
        note("typed: no recording covers this question, so you play the model");
        print(&format!("{recorded}\n"));
        "you".to_string()
    };
    let state = Mutex::new(State {
        step: 0,
        recordings,
        player: Player::default(),
    });
    Ok(Arc::new(Replay {
        model,
        how_to_go_on,
        state,
    }))
}

impl StandIn for Replay {
    fn model(&self) -> String {
        self.model.clone()
    }

    fn reply(&self, path: &str, request: &Value, send: Sink) -> Result<()> {
        let State {
            step,
            recordings,
            player,
        } = &mut *self.state.lock()?;
        *step += 1;
        if let Some(chunks) = recordings
            .iter()
            .find_map(|recording| answer(recording, *step, request))
        {
            for chunk in chunks {
                // Slow enough for a person to see that it streams.
                if std::io::stdout().is_terminal() {
                    std::thread::sleep(Duration::from_millis(25));
                }
                send(chunk);
            }
            recordings.retain(|recording| answer(recording, *step, request).is_some());
            return Ok(());
        }
        if let Some(recording) = recordings.first() {
            let why = why_not(recording, *step, request);
            if !terminal::somebody_types() {
                // The library would cut so long an error short.
                if uses_library() {
                    print(&format!("{}\n", self.not_covered(*step, &why)));
                    return Err("no recorded reply, for the reason above".into());
                }
                return Err(self.not_covered(*step, &why).into());
            }
            note(&format!(
                "typed: the recording does not cover request {step}, so you play the model from here"
            ));
            print(&format!("{why}\n"));
            note(
                "every tool now really runs; `git restore lessons` undoes your changes to the lessons",
            );
            recordings.clear();
        }
        let no_reply = || {
            format!(
                "No reply was typed for request {step}.\n{}",
                self.how_to_go_on
            )
        };
        send(&player.reply(path, request).ok_or_else(no_reply)?);
        Ok(())
    }

    fn tool(&self, name: &str, run: &dyn Fn() -> Result<String>) -> Result<String> {
        let State {
            step, recordings, ..
        } = &*self.state.lock()?;
        if recordings.is_empty() {
            return run();
        }
        let line = recordings
            .iter()
            .flatten()
            .find(|line| line["step"] == *step && line["tool"] == name);
        let line = line
            .ok_or_else(|| self.not_covered(*step, &format!("It has no result for {name:?}.")))?;
        note("not run: this result is from the recording");
        Ok(text(&line["result"]).into())
    }
}

impl Replay {
    fn not_covered(&self, step: u64, why: &str) -> String {
        format!(
            "The recording does not cover request {step}.\n{why}\n\
             If you changed a lesson, this one or one that it borrows from, `git restore lessons` undoes all such \
             changes.\n{}",
            self.how_to_go_on
        )
    }
}

fn exchange(recording: &Recording, step: u64) -> Option<&Value> {
    recording
        .iter()
        .find(|line| line["step"] == step && line["chunks"].is_array())
}

/// The chunks of the recorded reply, if it is a reply to this request.
fn answer<'a>(recording: &'a Recording, step: u64, request: &Value) -> Option<&'a [Value]> {
    let line = exchange(recording, step)?;
    (line["request"] == *request).then(|| list(&line["chunks"]))
}

fn why_not(recording: &Recording, step: u64, request: &Value) -> String {
    let Some(line) = exchange(recording, step) else {
        return "It ends before that.".into();
    };
    difference("request", &line["request"], request).unwrap_or_default()
}

/// Whether the thinkloop library sends the running lesson's requests.
fn uses_library() -> bool {
    include_str!(concat!("../", env!("CARGO_BIN_NAME"), "/main.rs")).contains("use thinkloop::")
}

fn how_to_go_on(arguments: &Arguments) -> String {
    let first = if arguments.has("--replay") {
        "leave out --replay. If you have no model, "
    } else {
        ""
    };
    format!(
        "To go live, {first}start Ollama (https://ollama.com) and run `ollama pull qwen3.5:4b`.\n\
         Or set OPENAI_BASE_URL, OPENAI_API_KEY and THINKLOOP_MODEL.\n\
         Or run the lesson in a terminal, and type the model's replies yourself."
    )
}
