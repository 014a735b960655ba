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
fn a_neighbours_number_is_not_shown() {
    assert_snapshot!(search("", "Harl Tower steps"), @"[1] Harl Tower: Harl Tower is 47 metres tall. Una Brack designed it.");
    assert_snapshot!(search("", "Harl Tower Inn"), @"[1] Harl Tower Inn: Harl Tower Inn has 16 rooms.");
    assert!(
        !search("", "Moss Tower").contains("cards")
            && search("", "Moss Tower game").contains("50 cards")
    );
}

#[test]
fn both_sides_of_a_comparison_are_shown() {
    let shown = search("", "Which is taller, Harl Tower or Moss Tower?");
    assert!(
        shown.contains("47 metres") && shown.contains("31 metres") && shown.lines().count() == 2,
        "{shown}"
    );
}

#[test]
fn a_page_that_the_best_one_names_is_shown_if_the_question_asks_for_more() {
    let asked = |question| search(question, question);
    assert!(
        asked("What is the birthplace of the architect who designed Harl Tower?")
            .contains("Lowfield")
    );
    assert!(!asked("Who designed Harl Tower?").contains("Lowfield"));
}

#[test]
fn the_question_picks_the_sentences_and_the_query_picks_the_page() {
    assert_snapshot!(search("When does the ferry cross?", "Fenn Valley"), @"[1] Fenn Valley: A ferry crosses at dawn.");
    let second_step = search("Where was the designer of Harl Tower born?", "Una Brack");
    assert_snapshot!(second_step, @"[1] Una Brack: Una Brack was an architect. Her birthplace is Lowfield.");
}

#[test]
fn a_query_that_names_no_page_is_helped_by_a_search_for_the_question() {
    let hit = |url: &url::Url, title: &str, content: &str| {
        server::json(
            json!({"results": [{"title": title, "content": content, "url": url.join(title).unwrap().as_str()}]}),
        )
    };
    let server = Server::new(
        move |url| match server::parameter(url, "q").contains("Fenn") {
            true => hit(url, "Fenn", "The ferry leaves at dawn."),
            false => hit(url, "Boats", "Boats float, and so does a ferry."),
        },
    );
    let live = Live::new(Sources {
        searxng: server.base(""),
        ..no_sources()
    });
    let kit = Kit {
        question: "When does the Fenn ferry leave?",
        ..Kit::new(live)
    };
    assert!(
        kit.run("Search", "ferry")
            .contains("Fenn: The ferry leaves at dawn.")
    );
    assert_eq!(server.requests().len(), 2);
    kit.run("Search", "boats");
    Kit {
        question: "When does the Fenn ferry leave? ".repeat(20).leak(),
        ..kit
    }
    .run("Search", "ferry");
    assert_eq!(
        server.requests().len(),
        4,
        "neither a named page nor a long question takes a second search"
    );
}

#[test]
fn one_chinese_character_is_a_query() {
    assert_snapshot!(search("", "猫"), @"[1] 青岚桥: 青岚桥是一座石桥。桥下有猫。");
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
        told(&kit, "Search", "Moss Tower"),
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
    let saved = result("", told(&Kit::new(world()), "Search", "Moss Tower").0);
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
