//! A scripted MCP server: a shell script that answers each line by the first rule that matches it.

use serde_json::{Value, json};

use crate::user::User;

pub struct Script {
    before: String,
    rules: Vec<(String, String)>,
}

/// The shell command that prints `message`, with the request's id in place of `"ID"`.
pub fn say(message: &Value) -> String {
    format!(
        "printf '%s\\n' '{}'",
        message
            .to_string()
            .replace('\'', r"'\''")
            .replace(r#""ID""#, r#"'"$id"'"#)
    )
}

pub fn result(result: Value) -> String {
    say(&json!({"jsonrpc": "2.0", "id": "ID", "result": result}))
}

pub fn error(code: i64, data: Value) -> String {
    say(
        &json!({"jsonrpc": "2.0", "id": "ID", "error": {"code": code, "message": "It can't be done.", "data": data}}),
    )
}

pub fn text(text: &str) -> String {
    result(json!({"content": [{"type": "text", "text": text}]}))
}

pub fn tools(names: &[&str]) -> Value {
    let tool = |name| json!({"name": name, "description": "Does a thing.", "annotations": {"readOnlyHint": true}});
    json!({"tools": names.iter().map(tool).collect::<Vec<_>>()})
}

impl Script {
    /// A server of the current protocol, whose tools all say `done`.
    pub fn current(names: &[&str]) -> Self {
        Self {
            before: String::new(),
            rules: Vec::new(),
        }
        .on("initialize", &error(-32601, Value::Null))
        .on(
            "server/discover",
            &result(json!({"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}})),
        )
        .on("tools/list", &result(tools(names)))
        .on("tools/call", &text("done"))
    }

    pub fn older(version: &str, names: &[&str]) -> Self {
        Self::current(names)
            .on("server/discover", &error(-32601, Value::Null))
            .on(
                "initialize",
                &result(json!({"protocolVersion": version, "capabilities": {"tools": {}}})),
            )
    }

    /// Runs `commands` for a line that holds `string`, in quotes. A later rule beats an earlier one.
    pub fn on(mut self, string: &str, commands: &str) -> Self {
        self.rules.insert(0, (string.into(), commands.into()));
        self
    }

    pub fn first(self, commands: &str) -> Self {
        Self {
            before: commands.into(),
            ..self
        }
    }

    /// Writes the script, and gives the command for `--mcp`.
    pub fn save(&self, user: &User, name: &str) -> String {
        let rules: String = self
            .rules
            .iter()
            .map(|(string, then)| format!("*'\"{string}\"'*) {then}\n;;\n"))
            .collect();
        let script = format!(
            "echo $$ >>{name}.pids\n{}\nwhile IFS= read -r line; do\nprintf '%s\\n' \"$line\" >>{name}.heard\n\
             id=${{line#*'\"id\":'}}; id=${{id%%,*}}\ncase $line in\n{rules}esac\ndone\n",
            self.before
        );
        user.write(name, script);
        format!("sh {name}")
    }
}

/// Every message that the server has read.
pub fn heard(user: &User, name: &str) -> Vec<Value> {
    let lines = std::fs::read_to_string(user.path(&format!("{name}.heard"))).unwrap_or_default();
    lines
        .split_inclusive('\n')
        .filter(|line| line.ends_with('\n'))
        .map(|line| line.parse().unwrap())
        .collect()
}

/// The parameters of each request for `method`.
pub fn asked(user: &User, name: &str, method: &str) -> Vec<Value> {
    heard(user, name)
        .into_iter()
        .filter(|message| message["method"] == method)
        .map(|m| m["params"].clone())
        .collect()
}
