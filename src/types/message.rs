//! The messages that are sent to a model, and its reply.

use serde::{Deserialize, Serialize};

use crate::Source;
use crate::text::tokens;

/// Who speaks in a message.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The instructions for the whole conversation.
    System,
    /// The user, or the loop speaking in the user's place.
    #[default]
    User,
    /// The model.
    Assistant,
    /// The result of a native function call.
    Tool,
}

/// What a message is for. The role cannot tell: in ReAct an observation is a `user` message too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Question,
    Observation,
    Summary,
    #[default]
    Other,
}

/// One turn of a conversation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Message {
    /// Who speaks.
    pub role: Role,
    /// What they say.
    pub content: String,
    /// The native function calls in an assistant message.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
    /// The call that a tool message answers, without its input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result_of: Option<Call>,
    /// What a reasoning model thought first.
    #[serde(skip_serializing_if = "Thinking::is_empty")]
    pub thinking: Thinking,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) kind: Kind,
    /// Whether the message reports a tool's failure.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) failed: bool,
    /// The pages that a result shows text from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) sources: Vec<Source>,
}

impl Message {
    /// A message of plain text.
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self {
            role,
            content: content.into(),
            ..Self::default()
        }
    }

    pub(crate) fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// The thinking that goes back to the service: all of it if it came in a field of its own, and
    /// otherwise only beside a call.
    pub(crate) fn sent_thinking(&self) -> &str {
        if self.calls.is_empty() && self.thinking.field.is_none() {
            ""
        } else {
            &self.thinking.text
        }
    }

    /// Estimates its tokens in a prompt, including the markup that a chat template adds.
    pub(crate) fn tokens(&self) -> usize {
        let calls = self
            .calls
            .iter()
            .map(|call| 20 + tokens(&call.tool) + tokens(&call.input));
        let thinking = tokens(self.sent_thinking());
        let around = if self.role == Role::Tool { 14 } else { 5 };
        around + tokens(&self.content) + thinking + calls.sum::<usize>()
    }
}

/// A reasoning model's thinking. Some services require it again in the next request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Thinking {
    /// The readable part.
    pub text: String,
    /// The field that an OpenAI-compatible service sent it in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) field: Option<String>,
    /// Anthropic's signed blocks, unchanged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) blocks: Vec<serde_json::Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) opaque: Opaque,
}

/// Fields that a service sent and wants back unchanged, such as a signature.
pub(crate) type Opaque = serde_json::Map<String, serde_json::Value>;

impl Thinking {
    fn is_empty(&self) -> bool {
        is_default(self)
    }
}

/// A model's request to run one tool.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Call {
    /// Pairs a native call with its result. ReAct does not use it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// The tool's name.
    pub tool: String,
    /// A JSON object of arguments, or the value of the main argument alone.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) opaque: Opaque,
}

impl Call {
    /// A call with no id yet.
    pub fn new(tool: impl Into<String>, input: impl Into<String>) -> Self {
        Self {
            tool: tool.into(),
            input: input.into(),
            ..Self::default()
        }
    }

    /// The input as a JSON object. Invalid JSON becomes `{}`, because services refuse it in a
    /// request.
    pub(crate) fn arguments(&self) -> serde_json::Value {
        serde_json::Value::Object(serde_json::from_str(&self.input).unwrap_or_default())
    }
}

/// Everything that a model sent back for one request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Reply {
    /// The text, as it came.
    pub content: String,
    /// The reasoning before it.
    #[serde(skip_serializing_if = "Thinking::is_empty")]
    pub thinking: Thinking,
    /// Native function calls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
    /// Whether the length limit ended the reply.
    #[serde(skip_serializing_if = "is_default")]
    pub cut_off: bool,
    /// Whether the server could not parse a call that the model wrote.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) broken_call: bool,
    /// What the client changed in the request so that the service would accept it.
    #[serde(skip)]
    pub(crate) notices: Vec<String>,
    /// What it cost.
    pub usage: Usage,
}

impl Reply {
    /// A reply of plain text.
    pub fn new(content: impl Into<String>) -> Self {
        Self {
            content: content.into(),
            ..Self::default()
        }
    }
}

/// A count of tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Usage {
    /// Tokens that the model read, cached ones included.
    pub prompt: u64,
    /// Tokens that it wrote, thinking included.
    pub generated: u64,
    /// Whether some of the count is our estimate, because the server gave none.
    #[serde(skip_serializing_if = "is_default")]
    pub estimated: bool,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.prompt = self.prompt.saturating_add(more.prompt);
        self.generated = self.generated.saturating_add(more.generated);
        self.estimated = self.estimated || more.estimated;
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
