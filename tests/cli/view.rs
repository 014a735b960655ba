//! `thinkloop view`. scripts/check-view tests the same page in a browser.

use dom_query::{Document, Selection};
use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::show_prompt::said;
use crate::user::{User, has, lacks};

fn view(user: &User, runs: &[&str]) -> Document {
    let ran = user.run(&[&["view"], runs].concat());
    assert_eq!(ran.status, 0, "{}", ran.trace);
    Document::from(ran.out)
}

fn texts(selection: &Selection) -> Vec<String> {
    selection
        .iter()
        .map(|element| element.text().to_string())
        .collect()
}

/// A coding run with a sub-agent, a diff, a guard and a retry.
fn eventful() -> (User, Server) {
    let server = Server::scripted([
        Answer::raw(503, "busy").header("retry-after: 0"),
        Answer::says(""),
        Answer::calls(&[("agent", json!({"task": "write it"}))]),
        Answer::calls(&[("write_file", json!({"path": "b.txt", "content": "beta"}))]),
        Answer::says("Written."),
        Answer::says("Done."),
    ]);
    let user = User::of(&server);
    user.run(&["code", "-y", "--record", "run.jsonl", "the whole job"])
        .answered("Done.");
    (user, server)
}

#[test]
fn what_the_model_saw_is_what_the_server_received_through_every_compaction() {
    let step = |n| {
        format!(
            "Thought: {}\nAction: Calculator[{n}+1]",
            "Let me see. ".repeat(30)
        )
    };
    let count = std::sync::atomic::AtomicUsize::new(0);
    let is_summary = |body: &Value| said(body)[0].1.starts_with("Summarise");
    let server = Server::chatting(move |request| {
        match count.fetch_add(1, std::sync::atomic::Ordering::SeqCst) {
            _ if is_summary(&request.body) => Answer::says("Sums were done."),
            2 => Answer::says("Oops"),
            n @ ..25 => Answer::says(&step(n)),
            _ => Answer::says("Action: Finish[ok]"),
        }
    });
    let user = User::of(&server);
    let settings = [
        "--context",
        "1024",
        "--max-steps",
        "40",
        "--without",
        "examples,grounding",
    ];
    let ran = user.run(&[&["--record", "run.jsonl", "Q"], &settings[..]].concat());
    let page = view(&user, &["run.jsonl"]);

    let (mut parts, mut requests) = (Vec::new(), Vec::new());
    for saw in page.select(".saw").iter() {
        parts.truncate(saw.attr("data-kept").unwrap().parse().unwrap());
        parts.extend(
            texts(&saw.select(".part > b"))
                .into_iter()
                .zip(texts(&saw.select(".part > .text"))),
        );
        requests.push(parts.clone());
    }
    assert_eq!(
        requests,
        server
            .chats()
            .iter()
            .filter(|body| !is_summary(body))
            .map(said)
            .collect::<Vec<_>>()
    );

    let labels = texts(&page.select(".guard > b"));
    let compactions = ran
        .answered("ok")
        .traced("Summarised")
        .trace
        .matches("Compaction: ")
        .count();
    assert_eq!(
        labels
            .iter()
            .filter(|label| label.contains("Compaction"))
            .count(),
        compactions
    );
    assert_eq!(page.select(".bars a").length(), requests.len());
    has(
        &page
            .select(".bars a[href='#run1-step3']")
            .attr("title")
            .unwrap(),
        "100 prompt and 10 generated tokens; a guard",
    );
}

#[test]
fn a_sub_agent_has_a_timeline_of_its_own() {
    let (user, _) = eventful();
    let page = view(&user, &["run.jsonl"]);
    assert_eq!(
        (
            page.select(".run > .step").length(),
            page.select(".sub > .step").length()
        ),
        (3, 2)
    );
    lacks(&page.select(".sub").text(), "the whole job");
    has(&page.select(".sub .added").text(), "+beta");
    has(&page.select("#run1-step1").text(), "Retry after");
    assert_eq!(
        texts(&page.select("#run1-step3 .part .text"))
            .last()
            .unwrap(),
        "Written."
    );
}

#[test]
fn markup_in_any_field_stays_text() {
    const MARKUP: &str = "\"'></div></script><img src=x>&lt;\u{202e}";
    fn spoil(value: &mut Value) {
        let fixed = ["type", "role", "kind", "mode", "guard", "tier"];
        match value {
            Value::String(text) => *text += MARKUP,
            Value::Array(items) => items.iter_mut().for_each(spoil),
            Value::Object(fields) => fields
                .iter_mut()
                .filter(|(name, _)| !fixed.contains(&name.as_str()))
                .for_each(|(_, field)| spoil(field)),
            _ => {}
        }
    }
    let (user, _) = eventful();
    let mut lines: Vec<Value> = user
        .read("run.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    lines.iter_mut().for_each(spoil);
    user.write(
        "a'&lt;.jsonl",
        lines
            .iter()
            .map(|line| format!("{line}\n"))
            .collect::<String>(),
    );

    let (clean, spoiled) = (view(&user, &["run.jsonl"]), view(&user, &["a'&lt;.jsonl"]));
    let elements = |page: &Document| page.select("*:not(span)").length();
    assert_eq!(elements(&spoiled), elements(&clean));
    assert_eq!(&*spoiled.select("h2").text(), "a'&lt;.jsonl");
    assert_eq!(
        texts(&spoiled.select(".question .text"))[0],
        format!("the whole job{}", MARKUP.replace('\u{202e}', "\\u{202e}"))
    );
}

#[test]
fn a_run_that_was_cut_off_anywhere_still_has_a_page() {
    let (user, _) = eventful();
    let run = user.read("run.jsonl");
    let ends = run
        .match_indices('\n')
        .map(|(at, _)| at + 9)
        .filter(|end| *end < run.len());
    let names: Vec<_> = ends
        .map(|end| (format!("{end}.jsonl"), &run[..end]))
        .collect();
    names
        .iter()
        .for_each(|(name, start)| user.write(name, start));
    let page = view(
        &user,
        &names.iter().map(|(name, _)| &**name).collect::<Vec<_>>(),
    );
    let headers = texts(&page.select(".run > header"));
    assert_eq!(headers.len(), names.len());
    assert!(headers.iter().all(
        |header| header.contains("ends before the question") || header.contains("No question")
    ));
}

#[test]
fn a_page_replaces_only_another_page() {
    let (user, _) = eventful();
    for _ in 0..2 {
        user.run(&["view", "run.jsonl", "-o", "page.html"])
            .failed(0, "Wrote page.html");
    }
    assert_eq!(user.read("page.html"), user.run(&["view", "run.jsonl"]).out);
    user.run(&["view", "run.jsonl", "-o", "run.jsonl"])
        .failed(2, "is not such a page");
    user.run(&["view", "run.jsonl", "-o", "nowhere/page.html"])
        .failed(2, "Cannot write");
    user.run(&["view", "run.jsonl", "b.txt"])
        .failed(2, "b.txt: it does not start with a run file's header");
}
