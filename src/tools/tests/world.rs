//! The sample data behind `--offline`.

use std::io::Read;

use insta::assert_snapshot;

use super::*;
use crate::tools::sample::World;

#[test]
fn a_short_page_is_shown_whole() {
    let kit = Kit {
        question: "Who drew the plans?",
        ..Kit::new(World::sample())
    };
    assert_snapshot!(kit.run("Search", "Orlen Bridge"), @r"
    [1] Orlen Bridge (https://sample.test/orlen-bridge):
    The Orlen Bridge is a road bridge 1,284 metres long.
    It crosses the Tavy estuary on eleven piers.
    The bridge was designed by Marta Keswin and opened in 1968.
    (sample data)
    ");
    assert!(
        kit.run("ReadWeb", "1")
            .ends_with("opened in 1968.\n(sample data)")
    );
    assert!(
        kit.run("ReadWeb", "https://sample.test/moon")
            .contains("no such page")
    );
}

#[test]
fn the_demo_finds_its_facts_in_both_languages() {
    let kit = Kit::new(World::sample());
    for (tool, input, fact) in [
        ("Search", "Earth's radius", "6,371"),
        ("Search", "地球半径是多少", "6371"),
        ("Search", "Einstein birth year", "1879"),
        ("Search", "爱因斯坦和牛顿的出生年份", "1643"),
        (
            "GetWeather",
            "北京",
            "Beijing, China now: temperature 21.5 °C",
        ),
        ("GetWeather", "beijing, china", "21.5"),
    ] {
        assert!(kit.run(tool, input).contains(fact), "{input}");
    }
    assert_eq!(
        World::sample()
            .zone("北京", &kit.cancel)
            .unwrap()
            .unwrap()
            .1,
        "Asia/Shanghai"
    );
}

#[test]
fn a_broken_world_says_what_is_missing() {
    assert!(
        World::parse(r#"{"pages": [{"slug": "a"}]}"#)
            .unwrap_err()
            .contains("title")
    );
}

#[test]
fn every_fact_on_a_short_page_is_shown_for_its_question() {
    let mut asked = 0;
    for (name, json) in crate::eval::WORLDS
        .into_iter()
        .filter(|(name, _)| ["practice", "reworded"].contains(name))
    {
        let mut kit = Kit::new(World::parse(json).unwrap());
        let world: serde_json::Value = serde_json::from_str(json).unwrap();
        for task in world["tasks"].as_array().unwrap() {
            if task["kind"] == "search" || task["kind"] == "read" {
                kit.question = task["question"].as_str().unwrap().to_string().leak();
                let shown = kit.run("Search", kit.question).replace(',', "");
                let accepted = task["accept"].as_array().unwrap();
                assert!(
                    accepted
                        .iter()
                        .any(|fact| shown.contains(fact.as_str().unwrap())),
                    "{name}: {task}\n{shown}"
                );
                asked += 1;
            }
        }
    }
    assert!(asked > 10);
}

fn opened(bytes: &[u8]) -> Result<World, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    World::open(file.path())
}

#[test]
fn a_collection_is_searched_in_full_however_it_was_saved() {
    let lines = r#"{"title": "Salt", "body": ["It is white.", "Una Brack mined it."]}

{"title": "胡椒", "body": "它是一种香料，原产于印度。"}
"#;
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(lines.as_bytes(), flate2::Compression::fast())
        .read_to_end(&mut packed)
        .unwrap();
    for bytes in [
        lines.as_bytes(),
        format!("\u{feff}{}", lines.replace('\n', "\r\n")).as_bytes(),
        &packed,
    ] {
        let kit = Kit::new(opened(bytes).unwrap());
        let salt = "[1] Salt (https://sample.test/0): Una Brack mined it.\n";
        assert!(kit.run("Search", "Brack mining").starts_with(salt));
        assert!(kit.run("Search", "印度香料").contains("): 它是一种香料"));
        assert!(kit.run("ReadWeb", "1").starts_with("胡椒\n它是"));
    }
    assert!(
        opened(&packed[..packed.len() / 2])
            .unwrap_err()
            .starts_with("Cannot unpack")
    );
    let problem = opened(format!("{lines}{{\"title\": \"Dill\"}}").as_bytes()).unwrap_err();
    assert!(
        problem.contains("missing field `body` at line 4"),
        "{problem}"
    );
    let world =
        opened(br#"{"pages": [{"slug": "dill", "title": "Dill", "body": ["A herb."]}]}"#).unwrap();
    assert!(
        Kit::new(world)
            .run("ReadWeb", "https://sample.test/dill")
            .contains("A herb.")
    );
}

#[test]
fn a_stranger_is_not_found_by_a_word_that_many_pages_have() {
    let kit = Kit::new(World::sample());
    assert!(
        ["Tesla born", "特斯拉 出生"]
            .iter()
            .all(|query| kit.run("Search", query).starts_with("No results."))
    );
    assert!(
        kit.run("Search", "who developed relativity")
            .starts_with("[1] Albert Einstein")
    );
}

#[test]
fn a_word_that_one_page_alone_has_finds_it() {
    let world = opened(br#"{"title": "Mills", "body": "Wend dates from 1702."}"#).unwrap();
    assert!(
        Kit::new(world)
            .run("Search", "Which is older, Tull or Wend?")
            .contains("1702")
    );
}
