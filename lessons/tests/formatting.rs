//! A recording's code still matches after rustfmt, and no longer matches after a real change.

#[path = "../support/code.rs"]
mod code;

fn first_change<'a>(old: &'a str, new: &'a str) -> Option<(&'a str, &'a str)> {
    let old: Vec<_> = old.lines().collect();
    let new: Vec<_> = new.lines().collect();
    code::first_change(&old, &new)
}

#[test]
fn formatting_is_no_change() {
    for (wide, narrow) in [
        ("f(a, [b, c]).g()", "f(\na,\n[\nb,\nc,\n],\n)\n.g()"),
        ("Find { a: 1, b }", "Find {\na: 1,\nb,\n}"),
        ("Result<A, B>", "Result<\nA,\nB,\n>"),
        ("f(|x| g(x), 1)", "f(\n|x| {\ng(x)\n},\n1,\n)"),
        (
            "match x { A => f(), B => g() }",
            "match x {\nA => {\nf()\n}\nB => {\ng()\n}\n}",
        ),
        (
            "match x { A => B { b }, C => {} }",
            "match x {\nA => {\nB { b }\n}\nC => {}\n}",
        ),
        (
            "match x { A => return 1, B => 2 }",
            "match x {\nA => {\nreturn 1;\n}\nB => 2,\n}",
        ),
        (
            "let A(a) = b else { return c };",
            "let A(a) = b else {\nreturn c;\n};",
        ),
        ("f('\"', 1) // why", "f(\n'\"',\n1,\n)"),
    ] {
        assert_eq!(first_change(wide, narrow), None, "{narrow}");
    }
}

#[test]
fn a_real_change_is_found_with_its_lines() {
    for (old, new) in [
        ("f(\"a b\")", "f(\"a  b\")"),
        ("f(\"a,)\")", "f(\"a)\")"),
        ("f(\"http://a\")", "f(\"http://b\")"),
        ("steps(3)", "steps(4)"),
        ("[a, -b]", "[a -b]"),
        ("if a { b(); } c();", "if a { b(); c(); }"),
        ("f(|| { a() })", "f(|| { a(); })"),
        ("(a + b) * c", "a + b * c"),
        ("f(a)", "f(a"),
    ] {
        assert_eq!(first_change(old, new), Some((old, new)));
    }
    assert_eq!(
        first_change("f(r#\"\na\nb\n\"#)", "f(\nr#\"\na\nc\n\"#,\n)"),
        Some(("b", "c"))
    );
    assert_eq!(
        first_change("a();", "a();\nb();"),
        Some(("nothing", "b();"))
    );
}
