//! The one dataflow. It delivers letters of bytes between processes, and tells when a round's are
//! all in. It knows no state type, so timely is compiled once.

use std::{
    collections::BTreeMap,
    io,
    net::TcpStream,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender, TryRecvError},
    },
    thread::{self, Thread},
    time::{Duration, Instant},
};

use serde_bytes::ByteBuf;
use timely::{
    WorkerConfig,
    communication::{
        AllocatorBuilder, Hooks,
        allocator::{ProcessBuilder, zero_copy::initialize},
    },
    dataflow::{InputHandleVec, channels::pact::Exchange, operators::Operator},
    execute::execute_from,
    worker::Worker,
};

use crate::line::Line;

/// How often a process shows that it is alive, whatever its search is doing.
const HEARTBEAT: Duration = Duration::from_millis(200);

/// Bytes, with the process that they go to or came from. They are never empty.
pub(crate) type Letter = (usize, Vec<u8>);
/// The receiver, the sender and the bytes. A heartbeat has none.
type Envelope = (usize, usize, ByteBuf);
/// Timely sends nothing until the time moves on, so each heartbeat takes one tick of a round.
type Time = u128;
const ROUND: Time = 1 << 64;

pub(crate) enum Event {
    /// Every letter of the next round.
    Delivered(Vec<Letter>),
    Broken {
        process: usize,
        cause: String,
    },
    /// All processes have left, and every byte is sent.
    Closed,
}

/// This process's end of the dataflow, which a thread of its own runs.
pub(crate) struct Post {
    outgoing: Option<Sender<Vec<Letter>>>,
    events: Receiver<Event>,
    worker: Thread,
    abandoned: Arc<AtomicBool>,
    patience: Duration,
}

impl Post {
    pub(crate) fn open(
        sockets: Vec<Option<TcpStream>>,
        process: usize,
        patience: Duration,
    ) -> io::Result<Self> {
        let ((report, events), (outgoing, orders)) = (mpsc::channel(), mpsc::channel());
        let line = |(peer, socket): (_, Option<_>)| {
            socket.map(|socket| Line::new(socket, peer, patience, report.clone())).transpose()
        };
        let lines = sockets.into_iter().enumerate().map(line).collect::<io::Result<_>>()?;
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (builders, network) =
            initialize::initialize_networking_from_sockets(local, lines, process, 1, hooks)?;
        let builders = builders.into_iter().map(AllocatorBuilder::Tcp).collect();

        let abandoned = Arc::new(AtomicBool::new(false));
        let (given_up, orders, reporter) = (abandoned.clone(), Mutex::new(orders), report.clone());
        let config = WorkerConfig::default().idle_spin(Duration::ZERO);
        let threads = execute_from(builders, Box::new(network), config, move |worker| {
            serve(worker, &orders.lock().expect("there is one worker"), reporter.clone());
            while worker.has_dataflows() && !given_up.load(Relaxed) {
                worker.step_or_park(Some(HEARTBEAT));
            }
            worker.installed_dataflows().into_iter().for_each(|id| worker.drop_dataflow(id));
        });
        let threads = threads.map_err(io::Error::other)?;
        let worker = threads.guards()[0].thread().clone();
        // After a failure timely's threads never all end, so the caller must not be the one to wait.
        thread::Builder::new().spawn(move || {
            threads.join();
            report.send(Event::Closed).ok();
        })?;
        Ok(Self { outgoing: Some(outgoing), events, worker, abandoned, patience })
    }

    /// Sends the letters of the next round.
    pub(crate) fn send(&mut self, letters: Vec<Letter>) {
        if self.outgoing.as_ref().is_some_and(|outgoing| outgoing.send(letters).is_ok()) {
            self.worker.unpark();
        }
    }

    /// Waits for all letters of the oldest round that has not been received.
    ///
    /// # Errors
    /// The process whose line broke, and how.
    pub(crate) fn receive(&mut self) -> Result<Vec<Letter>, (usize, String)> {
        match self.events.recv() {
            Ok(Event::Delivered(letters)) => Ok(letters),
            Ok(Event::Broken { process, cause }) => {
                self.abandoned.store(true, Relaxed);
                Err((process, cause))
            }
            Ok(Event::Closed) | Err(_) => Ok(Vec::new()),
        }
    }
}

impl Drop for Post {
    /// Waits for the peers to leave too, since they may still need this process's last bytes.
    fn drop(&mut self) {
        self.outgoing = None;
        self.worker.unpark();
        if !self.abandoned.load(Relaxed) {
            while let Ok(Event::Delivered(_)) = self.events.recv_timeout(self.patience) {}
            self.abandoned.store(true, Relaxed);
        }
    }
}

/// Feeds the dataflow with each round's letters, and with heartbeats, until the orders end.
fn serve(worker: &mut Worker, orders: &Receiver<Vec<Letter>>, report: Sender<Event>) {
    let mut input = InputHandleVec::<Time, Envelope>::new();
    worker.dataflow(|scope| {
        let (mut round, mut letters) = (0, BTreeMap::<Time, Vec<Letter>>::new());
        let by_receiver = Exchange::new(|&(to, ..): &Envelope| to as u64);
        input.to_stream(scope).sink(by_receiver, "Deliver", move |(arrivals, frontier)| {
            arrivals.for_each(|time, envelopes| {
                let full = envelopes.drain(..).filter(|e| !e.2.is_empty());
                let opened = full.map(|(_, from, bytes)| (from, bytes.into_vec()));
                letters.entry(time.stamp().expect_singleton() / ROUND).or_default().extend(opened);
            });
            while !frontier.is_empty() && !frontier.less_than(&((round + 1) * ROUND)) {
                let delivered = letters.remove(&round).unwrap_or_default();
                report.send(Event::Delivered(delivered)).ok();
                round += 1;
            }
        });
    });

    let (own, mut last_sent) = (worker.index(), Instant::now());
    loop {
        let now = *input.time();
        let (letters, next) = match orders.try_recv() {
            Ok(letters) => (letters, (now / ROUND + 1) * ROUND),
            Err(TryRecvError::Disconnected) => return,
            Err(TryRecvError::Empty) if last_sent.elapsed() >= HEARTBEAT => {
                ((0..worker.peers()).map(|to| (to, Vec::new())).collect(), now + 1)
            }
            Err(TryRecvError::Empty) => {
                worker.step_or_park(Some(HEARTBEAT));
                continue;
            }
        };
        letters.into_iter().for_each(|(to, bytes)| input.send((to, own, bytes.into())));
        input.advance_to(next);
        last_sent = Instant::now();
    }
}
