//! What must hold for any input to each of our parsers. The tests below try seeded input, and
//! scripts/fuzz tries whatever reaches new code. Neither is in the normal build.

use std::sync::LazyLock;

use crate::model::properties::{host, stream};
use crate::protocol::{self, Decision};
use crate::tool::{Args, Context, Tool};
use crate::tools::{self, Calculator};
use crate::{Mode, Reply, Spec, run};

/// Whatever a model writes, an action names a tool that exists, and an answer is not empty.
fn react(bytes: &[u8]) {
    static SPECS: LazyLock<Vec<Spec>> =
        LazyLock::new(|| tools::standard().iter().map(|tool| tool.spec()).collect());
    let reply = Reply::new(String::from_utf8_lossy(bytes));
    protocol::of(Mode::React).preview(&reply.content);
    for tolerate in [true, false] {
        match protocol::react::parse(&reply, &SPECS, tolerate).decision {
            Decision::Finish(answer) => assert!(!answer.trim().is_empty()),
            Decision::Malformed(problem) => assert!(!problem.to_string().is_empty()),
            Decision::Act(calls) => {
                assert_eq!(calls.len(), 1);
                let spec = SPECS
                    .iter()
                    .find(|spec| spec.name == calls[0].tool)
                    .expect("a known tool");
                Args::bind(spec, &calls[0].input).ok();
            }
        }
    }
}

/// An expression is refused, or its observation ends in a number or a date. Only a rough one has an exponent.
fn calculator(bytes: &[u8]) {
    let tool = Calculator::default();
    let (cancel, mut report) = (Default::default(), |_: &crate::Event| {});
    let context = &mut Context::new("", &cancel, 500, &mut report);
    let result = Args::bind(&tool.spec(), &String::from_utf8_lossy(bytes))
        .and_then(|args| tool.run(&args, context));
    if let Ok(observation) = result {
        let last = observation.rsplit(' ').next().unwrap_or_default();
        let is_number =
            last.split('/').all(|part| part.parse::<f64>().is_ok()) && !last.contains(['n', 'N']);
        assert!(
            is_number || last.parse::<chrono::NaiveDate>().is_ok(),
            "{observation}"
        );
        assert!(
            !last.contains('e') || observation.contains('≈'),
            "{observation}"
        );
    }
}

/// A run file that opens holds the same conversation once it has been written out again.
fn run_file(bytes: &[u8]) {
    let Ok(run) = run::parse(bytes) else { return };
    let copy = run::line(&run.header) + &run.entries.iter().map(run::line).collect::<String>();
    let copy = run::parse(copy.as_bytes()).expect("what we write, we read");
    let said = |run: &run::Run| -> Vec<_> {
        run.history()
            .messages
            .into_iter()
            .map(|m| (m.role, m.content))
            .collect()
    };
    assert_eq!(
        (copy.entries.len(), said(&copy)),
        (run.entries.len(), said(&run))
    );
}

fn named(name: &str) -> fn(&[u8]) {
    match name {
        "react" => react,
        "stream" => stream,
        "calculator" => calculator,
        "run-file" => run_file,
        "host" => host,
        _ => unreachable!("scripts/fuzz lists the names"),
    }
}

/// libFuzzer's way in.
#[cfg(fuzzing)]
#[unsafe(export_name = "LLVMFuzzerTestOneInput")]
unsafe extern "C" fn fuzz(data: *const u8, size: usize) -> i32 {
    static CHECK: LazyLock<fn(&[u8])> =
        LazyLock::new(|| named(&std::env::var("FUZZ_TARGET").unwrap_or_default()));
    // SAFETY: libFuzzer hands over `size` bytes, which stay in place until we return.
    CHECK(unsafe { std::slice::from_raw_parts(data, size) });
    0
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;

    const SAMPLE: &str = include_str!("../tests/data/v1/run.jsonl");

    /// Each parser's inputs in tests/data/fuzz: a start for the fuzzer, and all that it has found.
    fn corpus(name: &str) -> Vec<Vec<u8>> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/data/fuzz")
            .join(name);
        let mut paths: Vec<_> = folder
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().path())
            .collect();
        paths.sort();
        paths
            .iter()
            .map(|path| std::fs::read(path).unwrap())
            .collect()
    }

    const NAMES: [&str; 5] = ["react", "stream", "calculator", "run-file", "host"];

    #[test]
    fn every_kept_input_passes() {
        for name in NAMES {
            assert!(!corpus(name).is_empty());
            corpus(name).iter().for_each(|input| named(name)(input));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn so_does_any_with_pieces_of_another_in_it(files: [Index; 2], edits in vec(any::<([Index; 2], u8, u8)>(), 1..4)) {
            for name in NAMES {
                let all = corpus(name);
                let (mut input, other) = (files[0].get(&all).clone(), files[1].get(&all));
                for ([at, from], cut, put) in &edits {
                    let at = at.index(input.len() + 1);
                    let piece = other[from.index(other.len())..].iter().take(usize::from(put % 12)).copied();
                    input.splice(at..input.len().min(at + usize::from(cut % 6)), piece);
                }
                named(name)(&input);
            }
        }

        #[test]
        fn any_jumble_of_labels_is_an_action_or_a_problem(
            text in "(Action: ?|Thought:|Final Answer:|Action Input:|Search|Finish|行动：|</?think>|<tool_call>|[\\[\\](){}【】\"'`*:=好\\\\ \n]){0,25}"
        ) {
            react(text.as_bytes());
        }

        #[test]
        fn thinking_in_tags_is_the_same_however_it_is_split(text in "(</?think>|</?th|[a好< \n]){0,12}") {
            stream(text.as_bytes());
        }

        #[test]
        fn any_address_is_stable(value in "(https?://)?[a0-2:.@/\\[\\]'#? 好]{0,12}") {
            host(value.as_bytes());
        }

        #[test]
        fn a_run_file_cut_anywhere_after_its_header_has_every_whole_line(cut: Index) {
            let header = SAMPLE.find('\n').unwrap() + 1;
            let bytes = &SAMPLE.as_bytes()[..header + cut.index(SAMPLE.len() - header)];
            let whole = SAMPLE.match_indices('\n').filter(|(at, _)| *at <= bytes.len()).count() - 1;
            prop_assert_eq!(run::parse(bytes).unwrap().entries.len(), whole);
        }
    }
}
