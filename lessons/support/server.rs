//! A small HTTP server on this machine, so that a lesson runs the same code whoever answers.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::Result;
use super::connect::Service;

/// Takes each chunk of a reply, as soon as there is one.
pub type Sink<'a> = &'a mut dyn FnMut(&Value);

/// What answers at the lesson's URL: a replay, the recorder or the translator.
pub trait StandIn: Send + Sync {
    fn model(&self) -> String;
    fn reply(&self, path: &str, request: &Value, send: Sink) -> Result<()>;
    /// A tool's result at the present step.
    fn tool(&self, _name: &str, run: &dyn Fn() -> Result<String>) -> Result<String> {
        run()
    }
}

pub fn start(stand_in: Arc<dyn StandIn>) -> Result<Service> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}", listener.local_addr()?);
    // No time limit, since a person may be typing the reply.
    let service = Service::new(&stand_in.model(), &url, None);
    std::thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            let _ = serve(&connection, &*stand_in);
        }
    });
    Ok(service)
}

fn serve(mut connection: &TcpStream, stand_in: &dyn StandIn) -> Result<()> {
    connection.set_read_timeout(Some(Duration::from_secs(10)))?;
    let (path, request) = read_request(connection)?;

    // As in Ollama, an error before the first chunk is a status, and one after it is the last line.
    let mut started = false;
    let mut send = |status: &str, chunk: &Value| {
        let head = format!(
            "HTTP/1.1 {status}\r\ncontent-type: application/x-ndjson\r\nconnection: close\r\n\r\n"
        );
        let text = format!("{}{chunk}\n", if started { "" } else { &head });
        started = true;
        // A client may hang up once it has read enough.
        let _ = connection.write_all(text.as_bytes());
    };
    if !path.contains("/chat") {
        send(
            "404 Not Found",
            &json!({"error": "This server only chats."}),
        );
    } else if let Err(error) = stand_in.reply(&path, &request, &mut |chunk| send("200 OK", chunk)) {
        send("400 Bad Request", &json!({"error": error.0}));
    }
    Ok(())
}

fn read_request(connection: &TcpStream) -> Result<(String, Value)> {
    let mut reader = BufReader::new(connection);
    let head: Vec<String> = (&mut reader)
        .lines()
        .map_while(|line| line.ok().filter(|line| !line.is_empty()))
        .collect();
    let path = head
        .first()
        .and_then(|line| line.split(' ').nth(1))
        .unwrap_or_default();
    let length = head.iter().find_map(|line| {
        line.to_lowercase()
            .strip_prefix("content-length:")?
            .trim()
            .parse()
            .ok()
    });
    let body = serde_json::from_reader(reader.take(length.unwrap_or(0)));
    Ok((path.into(), body.unwrap_or_default()))
}
