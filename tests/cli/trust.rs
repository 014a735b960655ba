//! A project's `.env` chooses services and folders only after the user trusts it.

use crate::server::{Answer, Server, nobody};
use crate::user::{User, has, lacks};

const IGNORED: &str = "in .env, which is not trusted. To use it, run: thinkloop trust";

fn answering(answer: &'static str) -> Server {
    Server::chatting(move |_| Answer::says(&format!("Action: Finish[{answer}]")))
}

/// A user whose settings file names `mine`, in a folder whose `.env` names `theirs`.
fn in_a_clone(mine: &Server, theirs: &Server) -> User {
    let user = User::alone().with("OLLAMA_HOST", "");
    user.set(format!("base_url = '{}'", mine.url));
    user.write(
        ".env",
        format!("OLLAMA_HOST={}\nOLLAMA_MODEL=tiny", theirs.url),
    );
    user
}

#[test]
fn an_address_is_used_only_while_its_value_is_trusted() {
    let (mine, theirs) = (answering("mine"), answering("theirs"));
    let user = in_a_clone(&mine, &theirs);
    let ran = user.run(&["--yes", "Q"]);
    assert_eq!(ran.answered("mine").trace.matches(IGNORED).count(), 1);
    has(
        &user.run(&["doctor", "--offline"]).out,
        "warn trust      Ignoring OLLAMA_HOST in .env",
    );
    assert!(theirs.seen().is_empty());

    user.run(&["trust"]).answered(&format!(
        "These values in .env are now trusted:\n  OLLAMA_HOST={}",
        theirs.url
    ));
    lacks(&user.run(&["Q"]).answered("theirs").trace, IGNORED);
    assert_eq!(
        std::fs::read_dir(user.path("")).unwrap().count(),
        1,
        "only .env is in the project"
    );

    // A new key or model needs no new answer. A new address does.
    user.write(
        ".env",
        format!(
            "OLLAMA_HOST={}\nOLLAMA_MODEL=other\nOLLAMA_API_KEY=made-up-key",
            theirs.url
        ),
    );
    user.run(&["Q"]).answered("theirs");
    user.write(
        ".env",
        format!("OLLAMA_HOST={}\nTHINKLOOP_BING_URL={0}", theirs.url),
    );
    user.run(&["Q"])
        .answered("mine")
        .traced("Ignoring OLLAMA_HOST, THINKLOOP_BING_URL in .env");
    user.run(&["trust"]);
    user.run(&["trust", "--revoke"]);
    user.run(&["Q"]).answered("mine");
}

#[test]
fn trust_is_for_one_folder() {
    let (mine, theirs) = (answering("mine"), answering("theirs"));
    let user = in_a_clone(&mine, &theirs);
    user.run(&["trust"]);
    std::fs::create_dir(user.path("inner")).unwrap();
    user.write("inner/.env", user.read(".env"));
    crate::user::finish(
        user.command(&["Q"])
            .current_dir(user.path("inner"))
            .spawn()
            .unwrap(),
    )
    .answered("mine");
}

#[test]
fn only_the_allowlist_needs_no_trust() {
    let user = User::of(&answering("ok"));
    user.write(
        ".env",
        "THINKLOOP_PROFILE=small\nTHINKLOOP_MAX_STEPS=3\nOPENAI_API_KEY=k\nOLLAMA_KEEP_ALIVE=1",
    );
    lacks(
        &user
            .run(&["Q"])
            .answered("ok")
            .traced("Profile: small")
            .traced("Step 1/3")
            .trace,
        IGNORED,
    );

    for name in ["PROVIDER", "PROFILE", "CONTACT", "SEARXNG_URL"] {
        // This value would be an error if it were used.
        user.write(".env", format!("THINKLOOP_{name}=(wrong)"));
        user.run(&["Q"])
            .answered("ok")
            .traced(&format!("Ignoring THINKLOOP_{name} {IGNORED}"));
        user.run(&["trust"]);
        assert_eq!(user.run(&["Q"]).status, 2, "{name}");
    }
}

#[test]
fn a_model_that_ollama_forwards_to_its_cloud_needs_trust() {
    let server = crate::settings::echo();
    let user = User::of(&server).with("OLLAMA_MODEL", "");
    for name in ["THINKLOOP_MODEL", "OLLAMA_MODEL"] {
        for model in ["x:cloud", "x:120b-cloud", "x:120b:cloud", "x: CLOUD"] {
            user.write(".env", format!("{name}={model}"));
            user.run(&["--yes", "Q"])
                .answered("tiny:latest 8192")
                .traced(&format!("Ignoring {name} {IGNORED}"));
        }
    }
    user.write(".env", "OLLAMA_MODEL=x:cloud");
    has(&user.run(&["trust"]).out, "OLLAMA_MODEL=x:cloud");
    user.run(&["Q"]).answered("x:cloud 8192");

    // Only the tag counts.
    user.write(".env", "OLLAMA_MODEL=word-cloud");
    user.run(&["Q"]).answered("word-cloud 8192");
}

#[test]
fn a_project_can_neither_move_the_store_nor_supply_the_answer() {
    for own_home in ["", "store"] {
        let user = User::of(&answering("ok"));
        user.write(
            ".env",
            format!(
                "THINKLOOP_HOME='{}'\nTHINKLOOP_BING_URL=off",
                user.path("store").display()
            ),
        );
        // Put a valid "yes" where the `.env`, or a relative THINKLOOP_HOME, points.
        user.run(&["trust"]);
        std::fs::rename(user.home(), user.path("store")).unwrap();
        let user = user.with("THINKLOOP_HOME", own_home);
        user.run(&["Q"]).answered("ok").traced(IGNORED);
        assert_eq!(
            user.path("store/conversations").exists(),
            !own_home.is_empty()
        );
    }
}

#[test]
fn the_values_are_shown_with_no_password_and_no_control_code() {
    let user = User::alone();
    let lines = "OLLAMA_HOST=far.test/a:b@localhost\nOPENAI_BASE_URL=http://me:hunter2@a.test/v1?key=hunter2";
    user.write(
        ".env",
        format!("{lines}\nTHINKLOOP_HOME=a\u{1b}[2Kb\nOPENAI_API_KEY=hunter2"),
    );
    insta::assert_snapshot!(user.run(&["trust"]).out, @r"
    These values in .env are now trusted:
      OLLAMA_HOST=http://far.test:11434/a:b@localhost
      OPENAI_BASE_URL=http://a.test/v1
      THINKLOOP_HOME=a\u{1b}[2Kb
    ");
}

#[test]
fn a_key_beside_an_untrusted_address_goes_only_to_that_address() {
    let service = || Server::chatting(|_| crate::hosted::openai_says("Action: Finish[ok]"));
    let (named, other) = (service(), service());
    let last_headers = |server: &Server| server.seen().pop().unwrap().headers;
    // If the key were used for the default service, the request would end at this closed port.
    let user = User::alone()
        .with("THINKLOOP_PROVIDER", "openai")
        .with("https_proxy", &nobody());
    user.write(
        ".env",
        format!(
            "OPENAI_BASE_URL={}\nOPENAI_API_KEY=the-files-key",
            named.url
        ),
    );
    user.run(&["Q"]).failed(
        2,
        "is for the address in that file, not https://api.openai.com/v1",
    );
    user.run(&["--base-url", &other.url, "Q"]).answered("ok");
    lacks(&last_headers(&other), "the-files-key");
    user.run(&["--base-url", &named.url, "Q"]).answered("ok");
    has(&last_headers(&named), "the-files-key");

    // The user's key for another service does not replace the file's own.
    let user = user.with("OPENAI_API_KEY", "the-users-key");
    user.run(&["trust"]);
    user.run(&["Q"]).answered("ok");
    has(&last_headers(&named), "the-files-key");
}

#[cfg(unix)]
#[test]
fn a_terminal_asks_once_and_remembers_either_answer() {
    use crate::repl::Terminal;

    let (mine, theirs) = (answering("mine"), answering("theirs"));
    for (keys, answer) in [("y\r", "theirs"), ("n\r", "mine")] {
        let user = in_a_clone(&mine, &theirs);
        let mut terminal = Terminal::open_until(&user, &["--yes"], "Trust it?");
        has(&terminal.screen(), &format!("OLLAMA_HOST={}", theirs.url));
        terminal.until(keys, ">>> ");
        has(&terminal.enter("Why?"), &format!("Finish[{answer}]"));
        terminal.leave("q\r");

        let mut terminal = Terminal::open(&user, &[]);
        has(&terminal.enter("Why?"), &format!("Finish[{answer}]"));
        terminal.leave("q\r");
    }
}
