//! Taking turns with the other processes of a round.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use super::attach::Attachment;
use super::os;
use super::protocol::Seat;

/// Stops here if `samples` is where the seat's next pause lies.
pub fn pause_if_due(attachment: &Attachment, samples: u32) {
    static PAUSES_MADE: AtomicU32 = AtomicU32::new(0);
    let &Attachment { board, index, seat, .. } = attachment;
    let (pause, pause_count) = (PAUSES_MADE.load(Relaxed), seat.pause_count.load(Relaxed));
    if pause >= pause_count || seat.pauses[pause as usize].load(Relaxed) != samples {
        return;
    }
    PAUSES_MADE.store(pause + 1, Relaxed);

    let seats = board.taken_seats();
    if pause == 0 {
        // Not before, so that the benchmark's set-up sees every CPU.
        if let (Some(cpu), 1) =
            (board.cpu.load(Relaxed).checked_sub(1), seat.is_single.load(Relaxed))
        {
            os::settle_on(cpu as usize);
        }
        if board.warm.fetch_add(1, SeqCst) + 1 == seats.len() as u32 {
            seats[0].give_turn();
        }
    } else if let Some(next) = seats.get(index + 1) {
        next.give_turn();
    } else if pause + 1 < pause_count {
        seats[0].give_turn();
    } else {
        seats.iter().for_each(Seat::give_turn);
    }

    let give_up = os::now() + board.patience_ns.load(Relaxed);
    while seat.turns_given.load(SeqCst) == pause && board.broken.load(SeqCst) == 0 {
        match give_up.checked_sub(os::now()) {
            Some(left) => os::wait(&seat.turns_given, pause, left),
            None => board.break_ring(),
        }
    }
}
