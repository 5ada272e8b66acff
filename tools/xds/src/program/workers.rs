//! Running evaluations on every core, so that a slow one holds up no other.

use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::{task, time};

/// An evaluation that takes longer gives up its turn, and shares the cores with those that follow.
const TURN: Duration = Duration::from_millis(50);
/// Each may take as much memory as `--max-memory` allows.
const MOST_SLOW: usize = 16;

pub struct Workers {
    turns: Semaphore,
    running: Semaphore,
}

impl Workers {
    pub fn new(cores: usize) -> Workers {
        Workers { turns: Semaphore::new(cores), running: Semaphore::new(cores + MOST_SLOW) }
    }

    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        let _running = self.running.acquire().await;
        let turn = self.turns.acquire().await;
        let mut work = task::spawn_blocking(work);
        let soon = time::timeout(TURN, &mut work).await;
        drop(turn);
        match soon {
            Ok(outcome) => outcome,
            Err(_) => work.await,
        }
        .expect("a panic ends the process")
    }
}
