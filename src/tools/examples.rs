//! The worked examples that the bundled tools offer. A small model learns more from these than from a page of rules.
//!
//! They follow the system prompt as if they were the chat so far, in the order of their numbers.
//! Everything in them is made up. Each step is a thought, a tool, its input, and what the tool says.

use super::Example;

/// Each searches for a whole question: a model that shortens one drops its point.
/// A thought says what is needed: a stock "I look it up." is copied, and then every action is a search.
pub fn search() -> Vec<Example> {
    let no_tool = Example::new("What do bees make?").finish("Every child knows this.", "Bees make honey.");

    // It must not be the last, or the model thinks in Chinese about English questions too.
    let question = "青岚桥是哪一年建成的？";
    let chinese = Example::new(question)
        .step("我需要它建成的年份。", "Search", question, "[1] 青岚桥: 1953年动工，1957年通车。")
        .finish("原文说“1957年通车”。", "青岚桥于1957年建成。");

    let question = "Which is older, Moss Bell or Tarn Bell?";
    let comparison = Example::new(question)
        .step(
            "I need their dates.",
            "Search",
            question,
            "[1] Moss Bell: Cast in 1905.\n[2] Tarn Bell: It dates from 1738.",
        )
        .finish("Moss Bell: 1905. Tarn Bell: 1738.", "Tarn Bell is older.");

    // The first result only tells what to look for next.
    let two_hops = Example::new("How damp is it where Fenn Park is?")
        .step("First I need its city.", "Search", "Where is Fenn Park?", "[1] Fenn Park: A garden in Graz.")
        .step("It says \"in Graz\". Now I need the weather there.", "GetWeather", "Graz", "Graz now: humidity 58%")
        .finish("It says \"humidity 58%\".", "The humidity is 58%.");

    vec![no_tool.number(1), chinese.number(2), two_hops.number(4).only_in_react(), comparison.number(6).only_in_react()]
}

/// The thought is long on purpose: a model that is rushed into one expression, or into bare sums, gets it wrong.
pub fn calculator() -> Vec<Example> {
    let question = "Mia has 4 more pens than Tom, who has 9. A pen costs $7. What are all their pens worth?";
    let thought = "To find the worth of all the pens, let's think step by step.\n\
        Tom has 9 pens.\n\
        Mia has 4 more than Tom, so she has 9 + 4 = 13 pens.\n\
        Together they have 9 + 13 = 22 pens.\n\
        At $7 each, that is 22*7.";
    let word_problem = Example::new(question)
        .step(thought, "Calculator", "22*7", "22 * 7 = 154")
        .finish("That is the worth.", "They are worth $154.");

    // Without it, a Chinese problem is put into English, and comes out changed.
    let thought = "一步一步想。\n已知乙有9本。\n甲比乙少4本，所以甲有9-4=5本。\n两人共有9+5=14本。";
    let chinese = Example::new("甲比乙少4本书，乙有9本。共几本？").finish(thought, "共14本。");

    vec![chinese.number(3).only_in_react(), word_problem.number(5)]
}
