//! The last few pages, so that the next part of one costs no second download.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use url::Url;

use super::{Page, Web};
use crate::Cancel;
use crate::tool::ToolError;

const PAGES: usize = 8;
/// A conversation may last for hours, and the news changes.
const FRESH: Duration = Duration::from_secs(10 * 60);
/// Puts the better hit first in the queue of a site that takes one request at a time.
const HEAD_START: Duration = Duration::from_millis(10);

pub struct Shelf {
    web: Arc<dyn Web>,
    kept: Mutex<VecDeque<(Url, Instant, Arc<Page>)>>,
}

impl Shelf {
    pub fn new(web: Arc<dyn Web>) -> Self {
        Self {
            web,
            kept: Mutex::default(),
        }
    }

    pub fn open(&self, url: &Url, cancel: &Cancel) -> Result<Arc<Page>, ToolError> {
        self.cached(url, || self.web.page(url, cancel))
    }

    fn cached(
        &self,
        url: &Url,
        fetch: impl FnOnce() -> Result<Page, ToolError>,
    ) -> Result<Arc<Page>, ToolError> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., page)) = kept()
            .iter()
            .find(|(at, fetched, _)| at == url && fetched.elapsed() < FRESH)
        {
            return Ok(page.clone());
        }
        let page = Arc::new(fetch()?);
        let mut kept = kept();
        kept.push_front((url.clone(), Instant::now(), page.clone()));
        kept.truncate(PAGES);
        Ok(page)
    }

    /// Opens the pages side by side. One that fails, or is not there within `time`, is `None`.
    pub fn open_all(
        self: &Arc<Self>,
        urls: &[Url],
        time: Duration,
        cancel: &Cancel,
    ) -> Vec<Option<Arc<Page>>> {
        if self.web.is_in_memory() {
            return urls.iter().map(|url| self.open(url, cancel).ok()).collect();
        }
        let (deadline, give_up) = (Instant::now() + time, Cancel::default());
        let (sender, opened) = mpsc::channel();
        for (index, url) in urls.iter().cloned().enumerate() {
            let (shelf, sender, give_up) = (self.clone(), sender.clone(), give_up.clone());
            let open = move || {
                give_up.sleep(HEAD_START * index as u32);
                sender
                    .send((
                        index,
                        shelf.cached(&url, || shelf.web.hit_page(&url, &give_up)),
                    ))
                    .ok()
            };
            std::thread::Builder::new().spawn(open).ok();
        }
        drop(sender);
        let mut pages = vec![None; urls.len()];
        while let Ok((index, page)) = cancel.receive(&opened, Some(deadline)) {
            pages[index] = page.ok();
        }
        give_up.cancel();
        pages
    }
}
