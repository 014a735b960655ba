//! The guards that help a small model, and switching each one off.

use crate::server::Server;
use crate::user::{User, has, lacks};

#[test]
fn a_guess_is_sent_back_once_and_leaves_the_models_view() {
    let server = Server::saying(&[
        "Action: Search[Lake Sorrel]",
        "Action: Calculator[212 * 60 - 456]",
        "Action: Finish[It is about 210 m deep, and lies in Narnia.]",
        "Action: Calculator[212 * 9.81]",
        "Action: Calculator[212 * 9.81]",
        "Action: Finish[About 2,080.]",
    ]);
    let ran = User::of(&server).run(&["--offline", "Q"]);
    assert_eq!(ran.answered("About 2,080.").trace.matches("Guard (grounding)").count(), 3);
    has(&server.last_said(2), "guess 456:");
    lacks(&server.chats()[2].to_string(), "Calculator[212");
    has(&server.last_said(3), "guess Narnia:");
    has(&server.last_said(5), "= 2079.72");
}

#[test]
fn each_guard_can_be_switched_off() {
    let without = |guards: &str, replies: &[&str]| {
        let server = Server::saying(replies);
        (User::of(&server).run(&["--without", guards, "--max-steps", "3", "Q"]), server)
    };
    let (add, finish) = ("Thought: hm\nAction: Calculator[1+1]", "Action: Finish[done]");
    without("correction", &["Hello"]).0.failed(1, "no Action line");
    without("tolerance", &["Final Answer: 1", finish]).0.traced("Malformed");
    without("wrap-up,repeats", &[add, add, add]).0.failed(1, "step limit");
    without("grounding", &["Action: Finish[4567]"]).0.answered("4567");
    has(&without("rut", &["Hello there", finish]).1.chats()[1].to_string(), "Hello there");
    assert_eq!(without("reminder", &[add, finish]).1.last_said(1), "Observation: 1 + 1 = 2");
    lacks(&without("thought", &[add, finish]).1.chats()[1].to_string(), "Thought");
    without("tools", &["It is Paris."]).0.answered("It is Paris.");
    lacks(&without("tools", &[finish]).1.chats()[0].to_string(), "Calculator");
    let plain = without("examples,stop,reply-cap", &[finish]).1;
    assert_eq!((plain.messages(0).len(), plain.chats()[0]["options"].to_string()), (2, r#"{"num_ctx":8192}"#.into()));
}

#[test]
fn a_guess_at_the_last_step_comes_with_a_warning() {
    let server = Server::saying(&["Action: Calculator[1+1]", "Action: Finish[It is 4567.]"]);
    User::of(&server).run(&["--max-steps", "2", "Q"]).answered("It is 4567.").traced("No result says 4567");
}

#[test]
fn giving_up_is_sent_back_once_while_there_is_a_lead() {
    let (search, give_up) = ("Action: Search[Kestrel Press]", "Action: Finish[I could not find it.]");
    let ask = |replies: &[&str], flags: &[&str]| {
        let server = Server::saying(replies);
        let arguments = [flags, &["--offline", "How old is the founder of Kestrel Press?"]].concat();
        let ran = User::of(&server).run(&arguments);
        (ran.answered("I could not find it.").trace.matches("Guard (leads)").count(), server)
    };
    let (sent_back, server) = ask(&[search, give_up, give_up], &[]);
    assert_eq!(sent_back, 1);
    has(&server.last_said(2), "Look up Owen Talgarth next");
    assert_eq!(ask(&[search, "Action: Search[Owen Talgarth]", give_up], &[]).0, 0, "the lead was followed");
    assert_eq!(ask(&["Action: Search[zzz]", give_up], &[]).0, 0, "the reminder's own words are no lead");
    assert_eq!(ask(&[search, give_up], &["--max-steps", "3"]).0, 0, "there is no time to follow it");
    assert_eq!(ask(&[search, give_up], &["--without", "leads"]).0, 0);
    let guess = "Action: Finish[He was born in 1950.]";
    let after_a_guess = ask(&[search, guess, "Action: Search[Owen Talgarth]", give_up], &[]).1.last_said(2);
    has(&after_a_guess, "Look up Owen Talgarth next, if it can help. Begin your Thought with: It is not enough.");
    has(&ask(&[search, search, "Action: Search[Owen Talgarth]", give_up], &[]).1.last_said(2), "Look up Owen Talgarth");
}

#[test]
fn an_action_that_is_repeated_twice_leaves_the_models_view() {
    let (other, add) = ("Action: Calculator[4*2]", "Action: Calculator[2+3]");
    let server = Server::saying(&[other, add, add, add, "Action: Finish[5]"]);
    User::of(&server).run(&["--without", "examples", "Q"]).answered("5");
    has(&server.chats()[3].to_string(), add);
    let last = server.chats()[4].to_string();
    lacks(&last, add);
    has(&last, other);
    assert_eq!(last.matches("2 + 3 = 5").count(), 1);
}

#[test]
fn an_unknown_zone_still_gives_the_local_time() {
    let ran = User::alone().run(&["--offline", "tool", "GetCurrentTime", "weekday"]);
    assert_eq!(ran.status, 1);
    has(&ran.out, "Locally: Today is");
}

#[test]
fn a_dead_end_gets_a_cue_of_its_own() {
    let cue = |actions: &[&str], flags: &[&str]| told("Q", actions, flags).rsplit(": ").next().unwrap().to_string();
    let (found, error, nothing) = ("Action: Search[Lake Sorrel]", "Action: GetWeather[zzz]", "Action: Search[zzz]");
    for action in [error, nothing] {
        assert_eq!(cue(&[action], &[]), "It was the wrong tool. Next I use");
    }
    assert_eq!(cue(&[found, nothing], &[]), "It gave nothing, but the earlier result says that");
    assert_eq!(cue(&["Action: Calculator[1+1]"], &[]), "It comes to");
    for actions in [&[found][..], &[nothing, error], &[found, nothing, error]] {
        assert_eq!(cue(actions, &[]), "It says that");
    }
    assert_eq!(cue(&[error], &["--without", "detour"]), "It says that");
}

/// What the model is told after the last of `actions`.
fn told(question: &str, actions: &[&str], flags: &[&str]) -> String {
    let server = Server::saying(&[actions, &["Action: Finish[done]"]].concat());
    User::of(&server).run(&[flags, &["--offline", question]].concat()).answered("done");
    server.last_said(actions.len())
}

#[test]
fn an_answer_is_invited_only_when_nothing_is_left_to_do() {
    let invites = |question: &str, actions: &[&str]| told(question, actions, &[]).contains("If this is the answer");
    let (press, owen) = ("Action: Search[Kestrel Press]", "Action: Search[Owen Talgarth]");
    let (lima, oslo) = ("Action: GetWeather[Lima]", "Action: GetWeather[Oslo]");
    assert!(invites("Is it windy in Lima?", &[lima]), "the country in the heading is no lead");
    assert!(invites("How old is the founder of Kestrel Press?", &[press, owen]));
    for (why, question, actions) in [
        ("a first search", "How deep is Lake Sorrel?", &["Action: Search[Lake Sorrel]"][..]),
        ("an open lead", "How old is the founder of Kestrel Press?", &[press, lima]),
        ("a missing subject", "Is it windy in Lima?", &[oslo]),
        ("two subjects", "How much warmer is Lima than Oslo?", &[lima, oslo]),
        ("a number to use", "What is 3 times the wind in Lima?", &[lima]),
        ("a dead end", "Is it windy in Lima?", &[lima, "Action: GetWeather[zzz]", "Action: Search[zzz]"]),
    ] {
        assert!(!invites(question, actions), "{why}");
    }
    lacks(&told("Is it windy in Lima?", &[lima], &["--without", "enough"]), "If this is the answer");
}

#[test]
fn a_constant_cannot_stand_in_for_a_figure_that_was_never_looked_up() {
    let sum = "Action: Calculator[19*1000]";
    has(&told("What is 19 times the depth of Lake Sorrel?", &[sum], &[]), "guess 1000:");
    has(&told("What is 19 times the depth of Lake Sorrel?", &[sum, sum], &[]), "= 19000");
    has(&told("How many metres are 19 km?", &[sum], &[]), "= 19000");
}

#[test]
fn an_empty_search_says_what_the_other_tools_are_for() {
    let nothing = ["Action: Search[zzz]"];
    has(&told("Q", &nothing, &[]), "For the date use GetCurrentTime.");
    lacks(&told("Q", &nothing, &["--without", "detour"]), "GetCurrentTime");
}

#[test]
fn a_repeated_dead_end_holds_the_model_to_the_tool_that_it_chose() {
    let twice = |thought: &str, query: &str, flags: &[&str]| {
        told("Q", &[&*format!("Thought: {thought}\nAction: Search[{query}]"); 2], flags)
    };
    has(&twice("I use GetWeather.", "zzz", &[]), "You chose GetWeather, so reply with `Action: GetWeather[…]`.");
    lacks(&twice("I use Search.", "zzz", &[]), "You chose");
    lacks(&twice("I use GetWeather.", "Lake Sorrel", &[]), "You chose");
    lacks(&twice("I use GetWeather.", "zzz", &["--without", "detour"]), "You chose");
}
