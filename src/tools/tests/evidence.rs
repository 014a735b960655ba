//! Which pages a search shows, what it tells the loop of them, and how its numbers outlive a run.

use insta::assert_snapshot;
use serde_json::json;

use super::*;
use crate::tools::sample::World;
use crate::{Message, Role, Source};

fn world() -> World {
    let walks: Vec<_> = (1..80)
        .map(|n| format!("Walk {n} offers a fine view of the valley."))
        .collect();
    let pages = json!({"pages": [
        {"title": "Harl Tower", "body": ["Harl Tower is 47 metres tall.", "Una Brack designed it."]},
        {"title": "Harl Tower Inn", "body": "Harl Tower Inn has 16 rooms."},
        {"title": "Moss Tower", "body": "Moss Tower is 31 metres tall. It has 120 steps."},
        {"title": "Una Brack", "body": "Una Brack was an architect. Her birthplace is Lowfield."},
        {"title": "Fenn Valley", "body": [walks.join("\n"), "A ferry crosses at dawn.", "Otters live by the weir."]},
        {"title": "Weir Park", "body": "A garden where otters are carved in stone."},
        {"title": "Moss Tower (game)", "body": "Moss Tower is a game. Moss Tower has 50 cards."},
        {"title": "青岚桥", "body": "青岚桥是一座石桥。桥下有猫。"},
    ]});
    World::parse(&pages.to_string()).unwrap()
}

/// The observation, less its label.
fn search(question: &'static str, query: &str) -> String {
    Kit {
        question,
        ..Kit::new(world())
    }
    .run("Search", query)
    .replace("\n(sample data)", "")
}

/// What a call tells the loop: its sources, and whether it found nothing.
fn told(kit: &Kit, name: &str, input: &str) -> (Vec<Source>, bool) {
    let ((tool, args), mut report) = (kit.bind(name, input), |_: &_| {});
    let mut context = kit.context(&mut report);
    tool.run(&args, &mut context).unwrap();
    (context.sources, context.found_nothing)
}

#[test]
fn each_hit_has_its_address_and_the_others_are_counted() {
    assert_snapshot!(search("", "Harl Tower steps"), @r"
    [1] Moss Tower (https://sample.test/2): Moss Tower is 31 metres tall. It has 120 steps.
    [2] Harl Tower (https://sample.test/0):
    Harl Tower is 47 metres tall.
    Una Brack designed it.
    [3] Harl Tower Inn (https://sample.test/1): Harl Tower Inn has 16 rooms.
    1 more matched. ReadWeb opens 1 to 4.
    [4] Moss Tower (game) (https://sample.test/6)
    ");
}

#[test]
fn both_sides_of_a_comparison_are_shown() {
    let shown = search("", "Which is taller, Harl Tower or Moss Tower?");
    assert!(
        shown.contains("47 metres") && shown.contains("31 metres"),
        "{shown}"
    );
}

#[test]
fn the_question_picks_the_sentences_and_the_query_picks_the_page() {
    assert_snapshot!(search("When does the ferry cross?", "Fenn Valley"), @"[1] Fenn Valley (https://sample.test/4): A ferry crosses at dawn.");
    let second_step = search("Where was the designer of Harl Tower born?", "Una Brack");
    assert!(
        second_step.contains("Her birthplace is Lowfield."),
        "{second_step}"
    );
}

#[test]
fn only_the_models_query_is_sent() {
    let server = Server::new(|_| server::json(json!({"results": []})));
    let live = Live::new(Sources {
        searxng: server.base(""),
        ..no_sources()
    });
    let kit = Kit {
        question: "When does the Fenn ferry leave?",
        ..Kit::new(live)
    };
    kit.run("Search", "ferry");
    assert_eq!(server.requests(), ["GET /search?q=ferry&format=json"]);
}

#[test]
fn one_chinese_character_is_a_query() {
    assert_snapshot!(search("", "猫"), @"[1] 青岚桥 (https://sample.test/7): 青岚桥是一座石桥。桥下有猫。");
}

#[test]
fn the_loop_is_told_what_was_shown() {
    let kit = Kit::new(world());
    let moss = Source::new(
        "Moss Tower",
        "https://sample.test/2",
        "Moss Tower is 31 metres tall. It has 120 steps.",
    );
    assert_eq!(
        told(&kit, "Search", "120 steps"),
        (
            vec![Source {
                handle: Some(1),
                ..moss.clone()
            }],
            false
        )
    );
    let read = told(&kit, "ReadWeb", "1").0;
    assert!(read.len() == 1 && read[0].url == moss.url && read[0].shown.ends_with(&moss.shown));
    assert_eq!(told(&kit, "Search", "zebra"), (Vec::new(), true));
    assert_snapshot!(search("", "zebra"), @"No results.");
}

#[test]
fn a_number_is_recalled_from_an_earlier_run() {
    let result = |content: &str, sources| Message {
        sources,
        ..Message::new(Role::User, content)
    };
    let saved = result("", told(&Kit::new(world()), "Search", "120 steps").0);
    let written = result(
        "Observation: [2] Inn: A. (https://sample.test/1)\n[1] Una: B. (https://sample.test/3)",
        vec![],
    );
    let page = result(
        "[1] A footnote (https://sample.test/0)",
        vec![Source::new("Page", "https://sample.test/4", "")],
    );

    let kit = Kit::new(world());
    let first_after = |result: &Message| {
        kit.tools.iter().for_each(|tool| tool.recall(result));
        kit.run("ReadWeb", "1").lines().next().unwrap().to_string()
    };
    assert_eq!(
        [&saved, &page, &written].map(first_after),
        ["Moss Tower", "Moss Tower", "Una Brack"]
    );
    assert!(kit.run("ReadWeb", "2").starts_with("Harl Tower Inn"));
    kit.run("Search", "Harl Tower");
    assert!(kit.run("ReadWeb", "1").starts_with("Harl Tower\n"));
}

#[test]
fn with_one_guard_off_the_two_tools_still_share_their_numbers() {
    let kit = Kit::without(world(), &[Guard::Passages]);
    assert!(kit.run("Search", "Harl Tower").contains("\n[3] Moss Tower"));
    assert!(kit.run("ReadWeb", "3").starts_with("Moss Tower"));
}
