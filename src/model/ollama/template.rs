//! Shows the text that the model really reads. Ollama builds it from the messages, with the model's
//! chat template.

use serde_json::{Value, json};

use super::Ollama;
use crate::Cancel;
use crate::http::lines::Framing;
use crate::model::draft::Draft;
use crate::model::{Error, Flow};

impl Ollama {
    /// The text that the chat request `body` becomes. The option is undocumented, so a server may
    /// return none.
    pub(crate) fn rendered(&self, body: &Value, cancel: &Cancel) -> Result<Option<String>, Error> {
        let mut body = body.clone();
        body["_debug_render_only"] = json!(true);
        // A server that ignores the option starts to answer, so limit the answer.
        body["options"]["num_predict"] = json!(1);
        let mut text = None;
        let mut take = |line: &Value, _: &mut Draft| {
            text = line["_debug_info"]["rendered_template"]
                .as_str()
                .map(String::from);
            true
        };
        let mut listen = |_: crate::model::Chunk| Flow::More;
        self.service.stream(
            "/api/chat",
            &body,
            Framing::Lines,
            &mut Draft::new(&mut listen),
            cancel,
            &mut take,
        )?;
        Ok(text)
    }
}
