//! `--docs` with `--web`: the user's files and the web, searched as one.

use std::sync::Arc;

use url::Url;

use super::Docs;
use crate::Cancel;
use crate::tool::ToolError;
use crate::tools::search::{Page, Results, Web};
use crate::tools::weather::Weather;

pub(crate) struct Both {
    pub docs: Docs,
    pub web: Arc<dyn Web>,
}

impl Web for Both {
    /// A file and a web page in turn, since their scores cannot be compared.
    fn search(&self, query: &str, cancel: &Cancel) -> Result<Results, ToolError> {
        let mut results = self.docs.search(query, cancel)?;
        match self.web.search(query, cancel) {
            Ok(online) => {
                results.omitted += online.omitted;
                for (rank, hit) in online.hits.into_iter().enumerate() {
                    results
                        .hits
                        .insert(results.hits.len().min(2 * rank + 1), hit);
                }
            }
            Err(error) if results.hits.is_empty() => return Err(error),
            // The web is often blocked, and that must not hide the user's own files.
            Err(error) => {
                results.warning = Some(format!(
                    "Only the documents were searched, not the web. {error}"
                ));
            }
        }
        Ok(results)
    }

    fn page(&self, url: &Url, cancel: &Cancel) -> Result<Page, ToolError> {
        self.docs
            .page(url, cancel)
            .or_else(|_| self.web.page(url, cancel))
    }

    fn hit_pages(&self, urls: &[Url], cancel: &Cancel) -> Vec<Option<Page>> {
        let online: Vec<Url> = urls
            .iter()
            .filter(|url| url.scheme() != "file")
            .cloned()
            .collect();
        let mut downloads = self.web.hit_pages(&online, cancel).into_iter();
        let page = |url: &Url| match url.scheme() {
            "file" => self.docs.page(url, cancel).ok(),
            _ => downloads.next().flatten(),
        };
        urls.iter().map(page).collect()
    }

    fn weather(&self, city: &str, cancel: &Cancel) -> Result<Weather, ToolError> {
        self.web.weather(city, cancel)
    }

    fn zone(&self, city: &str, cancel: &Cancel) -> Result<Option<(String, String)>, ToolError> {
        self.web.zone(city, cancel)
    }

    fn label(&self) -> Option<&str> {
        self.web.label()
    }

    fn scope(&self) -> &str {
        "the user's documents and the web"
    }

    fn address(&self, written: &str) -> Result<Url, ToolError> {
        self.docs
            .address(written)
            .or_else(|_| self.web.address(written))
    }

    fn place(&self, url: &Url, start: Option<usize>) -> Option<String> {
        self.docs.place(url, start)
    }

    fn list(&self, folder: &str, word: &str) -> Option<Page> {
        self.docs.list(folder, word)
    }
}
