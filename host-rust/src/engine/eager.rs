//! Waiting for an answer that is about to come.
//!
//! Waking a sleeping thread costs about half as much as a commit on a fast disk. So while answers are coming quickly,
//! one caller at a time keeps looking for its own, and lets other tasks and threads run in between. With a slow disk
//! or a busy store it sleeps at once.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

const QUICK: Duration = Duration::from_micros(600);

#[derive(Default)]
pub struct Eager {
    was_slow: AtomicBool,
    looking: AtomicBool,
}

struct Looking<'a>(&'a AtomicBool);

impl Drop for Looking<'_> {
    fn drop(&mut self) {
        self.0.store(false, Relaxed);
    }
}

impl Eager {
    pub async fn wait<T>(&self, answer: impl Future<Output = T>) -> T {
        let started = Instant::now();
        let look = async {
            if !self.was_slow.load(Relaxed) && !self.looking.swap(true, Relaxed) {
                let _looking = Looking(&self.looking);
                while started.elapsed() < QUICK {
                    std::thread::yield_now();
                    tokio::task::yield_now().await;
                }
            }
            std::future::pending().await
        };
        let answer = tokio::select! {
            biased;
            answer = answer => answer,
            never = look => never,
        };
        self.was_slow.store(started.elapsed() >= QUICK, Relaxed);
        answer
    }
}
