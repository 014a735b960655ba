//! The HTTP headers that repeat parts of a request. The current revision requires them, so that a
//! gateway can route a request without reading its body. `http` calls this.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

/// An argument that a tool's schema marks with `x-mcp-header`.
pub struct Mark {
    header: String,
    /// Where the argument is, as a JSON pointer.
    pointer: String,
}

/// The headers for `request`. A request of an older revision has none.
pub fn of(request: &Value, marks: &[Mark]) -> Vec<(String, String)> {
    let params = &request["params"];
    let version = &params["_meta"]["io.modelcontextprotocol/protocolVersion"];
    if version.is_null() {
        return Vec::new();
    }
    let mut values = vec![
        ("mcp-protocol-version".to_string(), version),
        ("mcp-method".into(), &request["method"]),
        ("mcp-name".into(), &params["name"]),
    ];
    for Mark { header, pointer } in marks {
        if let Some(value) = params["arguments"].pointer(pointer) {
            values.push((format!("mcp-param-{header}"), value));
        }
    }
    values.retain(|(_, value)| !value.is_null());
    values
        .into_iter()
        .map(|(name, value)| (name, encode(value)))
        .collect()
}

/// A value from the model must stay one header, so anything but plain text is sent in Base64.
fn encode(value: &Value) -> String {
    let text = value
        .as_str()
        .map_or_else(|| value.to_string(), String::from);
    let is_plain = text.chars().all(|c| c.is_ascii_graphic() || c == ' ');
    if is_plain && text.trim() == text && !text.starts_with("=?base64?") {
        return text;
    }
    format!("=?base64?{}?=", BASE64_STANDARD.encode(text))
}

/// The marked arguments of a tool, or `None` if a mark breaks the protocol's rules.
pub fn marks(schema: &Value) -> Option<Vec<Mark>> {
    let mut marks = Vec::new();
    collect(schema, "", &mut marks);
    // A mark that `collect` did not take is not valid, or is in a place that may have none.
    let written = schema.to_string().matches(r#""x-mcp-header":"#).count();
    (marks.len() == written).then_some(marks)
}

fn collect(schema: &Value, path: &str, marks: &mut Vec<Mark>) {
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let pointer = format!("{path}/{}", name.replace('~', "~0").replace('/', "~1"));
        collect(property, &pointer, marks);
        let header = property["x-mcp-header"]
            .as_str()
            .unwrap_or_default()
            .to_lowercase();
        if ["string", "integer", "boolean"]
            .iter()
            .any(|kind| property["type"] == *kind)
            && ureq::http::HeaderName::try_from(&header).is_ok()
            && marks.iter().all(|mark| mark.header != header)
        {
            marks.push(Mark { header, pointer });
        }
    }
}
