//! `doctor` and `completions`.

use serde_json::{Value, json};

use crate::server::{Answer, Seen, Server, nobody};
use crate::user::{Ran, User, has, lacks};

/// Every web source, in working order.
fn web(request: &Seen) -> Answer {
    let place = json!({"name": "Paris", "latitude": 48.85, "longitude": 2.35});
    match request.path.split('?').next().unwrap() {
        "/SEARXNG/search" => Answer::raw(
            200,
            json!({"results": [{"title": "Paris", "url": "https://a.test/"}]}),
        ),
        "/DUCKDUCKGO/html/" => {
            Answer::raw(200, "<a class=result__a href='https://a.test/'>Paris</a>")
        }
        "/BING/search" => Answer::raw(
            200,
            "<ol id=b_results><li class=b_algo><h2><a href='https://a.test/'>Paris",
        ),
        "/WIKIPEDIA/w/api.php" => {
            Answer::raw(200, json!({"query": {"search": [{"title": "Paris"}]}}))
        }
        "/GEOCODING/v1/search" => Answer::raw(200, json!({"results": [place]})),
        "/WEATHER/v1/forecast" => Answer::raw(200, json!({"current": {"temperature_2m": 9}})),
        "/WTTR/Paris" => Answer::raw(200, json!({"current_condition": [{"temp_C": "9"}]})),
        _ => Answer::raw(403, ""),
    }
}

fn with_web(user: User, site: &Server) -> User {
    let sources = [
        "SEARXNG",
        "DUCKDUCKGO",
        "BING",
        "WIKIPEDIA",
        "GEOCODING",
        "WEATHER",
        "WTTR",
    ];
    sources.iter().fold(user, |user, name| {
        user.with(
            &format!("THINKLOOP_{name}_URL"),
            &format!("{}/{name}", site.url),
        )
    })
}

/// The report without what differs from machine to machine.
fn steady(user: &User, ran: &Ran) -> String {
    let report = ran.out.replace(user.home().to_str().unwrap(), "HOME");
    let report = report.replace(user.settings_file().to_str().unwrap(), "FILE");
    let varying =
        regex::Regex::new(r"127\.0\.0\.1:[0-9]+|[0-9]+\.[0-9] s\b|reached: .*\(os error [0-9]+\)")
            .unwrap();
    varying.replace_all(&report, "…").into()
}

fn line<'a>(ran: &'a Ran, start: &str) -> &'a str {
    ran.out
        .lines()
        .find(|line| line.starts_with(start))
        .unwrap_or_else(|| panic!("no {start:?} in:\n{}", ran.out))
}

#[test]
fn a_sound_set_up_passes_and_only_wikipedia_learns_the_contact() {
    let (server, site) = (Server::chatting(|_| Answer::says("OK")), Server::new(web));
    let wikipedia = Server::new(web);
    let user = with_web(User::of(&server), &site)
        .with(
            "THINKLOOP_WIKIPEDIA_URL",
            &format!("{}/WIKIPEDIA", wikipedia.url),
        )
        .with("THINKLOOP_CONTACT", "me@a.test")
        .with("ALL_PROXY", &site.url.replace("//", "//me:password@"));
    let ran = user.run(&["doctor"]);
    insta::assert_snapshot!(steady(&user, ran.failed(0, "Ready.")));
    has(
        &wikipedia.seen()[0].headers,
        &format!(
            "user-agent: thinkloop/{} (me@a.test)\r\n",
            env!("CARGO_PKG_VERSION")
        ),
    );
    site.seen()
        .iter()
        .for_each(|request| lacks(&request.headers, "me@a.test"));
    assert_eq!(user.home().read_dir().unwrap().count(), 0);
}

#[test]
fn each_failure_has_its_remedy_and_does_not_hide_the_next() {
    let site = Server::new(web);
    let user = with_web(User::alone(), &site)
        .with("THINKLOOP_SEARXNG_URL", &site.url)
        .with("THINKLOOP_BING_URL", "off")
        .with("THINKLOOP_WEATHER_URL", &site.url)
        .with("THINKLOOP_WTTR_URL", &site.url)
        .with("https_proxy", &nobody());
    insta::assert_snapshot!(steady(
        &user,
        user.run(&["doctor"]).failed(1, "4 checks failed.")
    ));

    user.write("file", "");
    let user = user
        .with("THINKLOOP_HOME", "file")
        .with("https_proxy", "a b")
        .with("THINKLOOP_CONTACT", "a\nb: c");
    let ran = user.run(&["doctor"]);
    has(line(&ran, "FAIL store"), "Set THINKLOOP_HOME");
    has(line(&ran, "FAIL proxy"), "is not a URL");
    has(
        line(&ran, "FAIL web"),
        "THINKLOOP_CONTACT: A contact must be",
    );
}

#[test]
fn the_model_is_really_asked() {
    let missing = Server::scripted([Answer::raw(404, r#"{"error":"model 'tiny' not found"}"#)]);
    has(
        line(
            User::of(&missing).run(&["doctor"]).failed(1, "1 check"),
            "FAIL model",
        ),
        "ollama pull tiny",
    );

    let plain = Server::chatting(|request| match request.body["tools"] {
        Value::Null => Answer::says("OK"),
        _ => Answer::raw(400, r#"{"error":"tiny does not support tools"}"#),
    });
    let ran = User::of(&plain).run(&["doctor", "--context", "2048"]);
    has(line(ran.failed(0, "Ready."), "warn tools"), "--mode react");
    has(line(&ran, "warn window"), "2048 tokens");
    let ran = User::of(&plain).run(&["doctor", "--mode", "calls", "--json", "--offline"]);
    let last: Value =
        serde_json::from_str(ran.failed(1, "1 check").out.lines().last().unwrap()).unwrap();
    assert_eq!(
        (&last["check"], &last["status"]),
        (&json!("tools"), &json!("fail"))
    );
}

#[test]
fn a_hosted_service_is_checked_with_its_key() {
    let reply = json!({"choices": [{"delta": {"content": "OK"}, "finish_reason": "stop"}]});
    let server = Server::new(
        move |request| match request.headers.contains("Bearer right-key") {
            true => Answer::events(std::slice::from_ref(&reply), ""),
            false => Answer::raw(401, r#"{"error":{"message":"wrong-key is unknown"}}"#),
        },
    );
    let doctor = |key| {
        User::alone().with("OPENAI_API_KEY", key).run(&[
            "doctor",
            "--provider",
            "openai",
            "--base-url",
            &server.url,
        ])
    };
    has(
        line(doctor("right-key").failed(0, "Ready."), "warn window"),
        "by a guess",
    );
    has(
        line(&doctor("wrong-key"), "FAIL model"),
        "[key] is unknown. Check the API key",
    );
}

#[test]
fn a_human_needs_no_server_and_is_asked_nothing() {
    let ran = User::alone().run(&["doctor", "--provider", "human"]);
    has(
        line(ran.failed(0, "Ready."), "-    server"),
        "None is needed.",
    );
    lacks(&ran.trace, "You are the model");
}

#[test]
fn every_shell_gets_its_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let ran = User::alone().run(&["completions", shell]);
        assert_eq!(ran.status, 0);
        ["doctor", "max-steps"]
            .iter()
            .for_each(|word| has(&ran.out, word));
    }
    User::alone()
        .run(&["completions", "cmd"])
        .failed(2, "possible values");
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_with_them() {
    let user = User::alone();
    user.write("script", user.run(&["completions", "bash"]).out);
    let tab = "source ./script; COMP_WORDS=(thinkloop doc); COMP_CWORD=1; _thinkloop thinkloop doc thinkloop; echo $COMPREPLY";
    crate::user::finish(user.program("bash", &["-c", tab]).spawn().unwrap()).answered("doctor");
}
