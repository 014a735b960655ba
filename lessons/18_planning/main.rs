//! Lesson 18. Planning and reflection: one more request, before the loop or after it.

mod agent;
#[path = "../03_loop/shop.rs"]
mod shop;
#[path = "../support/mod.rs"]
mod support;

use agent::Agent;
use support::{Lesson, Result, message, print, show};

const QUESTION: &str = "What do 3 lamps and 2 chairs cost together?";

const PLAN: &str = "\
Write a short numbered plan for the question. Do not answer it, and do not guess a price.
Each step uses one tool: Price gives the price of one item, and Calculator does arithmetic.";

const REVIEW: &str = "\
Check the work above. Does it answer the whole question? Did a tool give every price?
Reply with one Thought line, and then `Action: Accept[]` or `Action: Revise[what to do]`.";

/// Each question, and the number that a right answer holds.
const TASKS: [(&str, &str); 8] = [
    ("What do 14 chairs cost?", "1806"),
    ("What do 3 lamps and 2 chairs cost together?", "387"),
    ("How much more does a chair cost than a lamp?", "86"),
    ("I pay for 9 mugs with 100 euros. What is my change?", "37"),
    ("What do 8 chairs cost with 25% off?", "774"),
    ("How many lamps can I buy with 500 euros?", "11"),
    ("What do a mug, a lamp and a chair cost together?", "179"),
    (
        "Two friends share the cost of 14 lamps. What does each pay?",
        "301",
    ),
];

/// A way to answer a question.
type Way = fn(&mut Agent, &str) -> Result<String>;

fn main() -> Result<()> {
    let lesson = Lesson::start(QUESTION, &["--plan", "--reflect", "--measure"])?;
    if lesson.flag("--measure") {
        return measure(&lesson);
    }
    let way: Way = match (lesson.flag("--plan"), lesson.flag("--reflect")) {
        (false, false) => plain,
        (true, false) => with_plan,
        (false, true) => with_reflection,
        (true, true) => return Err("Give --plan or --reflect, but not both.".into()),
    };
    show("Question", &lesson.question);
    show("Answer", &way(&mut Agent::new(&lesson), &lesson.question)?);
    Ok(())
}

/// Lesson 3's agent, unchanged.
fn plain(agent: &mut Agent, question: &str) -> Result<String> {
    agent.run(&mut shop::opening(question))
}

/// Planning: the model writes its steps first. The plan is only more text in the question.
fn with_plan(agent: &mut Agent, question: &str) -> Result<String> {
    let plan = agent.chat(&[message("system", PLAN), message("user", question)], &[])?;
    agent.show("Plan", &plan);
    plain(agent, &format!("{question}\nFollow this plan:\n{plan}"))
}

/// Reflection: the model reads its own work in a new conversation, and may send it back once.
fn with_reflection(agent: &mut Agent, question: &str) -> Result<String> {
    let mut history = shop::opening(question);
    let start = history.len() - 1; // The reviewer needs neither the prompt nor the example.
    let answer = agent.run(&mut history)?;

    let mut work = String::new();
    for message in &history[start..] {
        work += &format!("{}\n", message["content"].as_str().unwrap_or_default());
    }
    let review = agent.chat(&[message("user", &format!("{work}\n{REVIEW}"))], &[])?;
    agent.show("Review", &review);
    let Some(("Revise", advice)) = agent::parse(&review) else {
        return Ok(answer);
    };
    let note = format!("Observation: That is not right yet. {advice}");
    history.push(message("user", &note));
    agent.run(&mut history)
}

/// Gives every task to each of the three ways.
fn measure(lesson: &Lesson) -> Result<()> {
    let ways: [(&str, Way); 3] = [
        ("plain loop", plain),
        ("with a plan", with_plan),
        ("with reflection", with_reflection),
    ];
    let mut table = String::from("\n                  right  requests  tokens written\n");
    for (name, way) in ways {
        let mut agent = Agent::new(lesson);
        agent.is_quiet = true;
        let mut right = 0;
        for (question, number) in TASKS {
            let answer = way(&mut agent, question)?;
            if holds(&answer, number) {
                right += 1;
            } else {
                show(&format!("Wrong, {name}"), &format!("{question} {answer}"));
            }
        }
        let (total, requests, written) = (TASKS.len(), agent.requests, agent.written);
        table += &format!("{name:<16} {right} of {total} {requests:>9} {written:>15}\n");
    }
    print(&table);
    Ok(())
}

/// Whether the answer holds this whole number. 1,806 holds 1806, but 11.6 does not hold 11.
fn holds(answer: &str, number: &str) -> bool {
    let answer = answer.replace(',', "");
    let mut numbers = answer.split(|c: char| !c.is_ascii_digit() && c != '.');
    numbers.any(|found| found.trim_end_matches('.').trim_end_matches(".00") == number)
}
