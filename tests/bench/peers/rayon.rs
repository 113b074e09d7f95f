//! Rayon's quickest fork is `join`, so every case but the flat ones is written with it.
use rayon::{join, ThreadPoolBuilder};

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Board([u32; 3]);

#[repr(C)]
pub struct Node([u32; 6]);

extern "C" {
    fn add_up(lo: u64, hi: u64) -> u64;
    fn queens_moves(board: Board, next: *mut Board) -> i32;
    fn queens_alone(board: Board) -> u64;
    fn partition(items: usize, lo: usize, hi: usize) -> usize;
    fn sort_alone(items: usize, lo: usize, hi: usize);
    fn uts_children(node: &Node) -> i32;
    fn uts_child(node: &Node, index: i32) -> Node;
    fn flat_job(cell: usize);
}

fn in_pool<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    rayon::scope(|_| work())
}

fn total_of(lo: i32, hi: i32, part: &(impl Fn(i32) -> u64 + Sync)) -> u64 {
    if hi - lo < 2 {
        return if hi > lo { part(lo) } else { 0 };
    }
    let middle = (lo + hi) / 2;
    let (left, right) = join(|| total_of(lo, middle, part), || total_of(middle, hi, part));
    left + right
}

fn fib(n: u64) -> u64 {
    if n < 2 {
        return n;
    }
    let (second, first) = join(|| fib(n - 2), || fib(n - 1));
    first + second
}

fn sum(lo: u64, hi: u64) -> u64 {
    if hi - lo <= 10 {
        return unsafe { add_up(lo, hi) };
    }
    let (left, right) = join(|| sum(lo, (lo + hi) / 2), || sum((lo + hi) / 2 + 1, hi));
    left + right
}

fn queens(board: Board) -> u64 {
    let mut next = [Board::default(); 16];
    match unsafe { queens_moves(board, next.as_mut_ptr()) } {
        -1 => unsafe { queens_alone(board) },
        count => total_of(0, count, &|i| queens(next[i as usize])),
    }
}

fn sort(items: usize, lo: usize, hi: usize) {
    if hi - lo <= 200 {
        return unsafe { sort_alone(items, lo, hi) };
    }
    let split = unsafe { partition(items, lo, hi) };
    join(|| sort(items, split + 1, hi), || sort(items, lo, split));
}

fn visit(node: &Node) -> u64 {
    1 + total_of(0, unsafe { uts_children(node) }, &|i| visit(&unsafe { uts_child(node, i) }))
}

#[no_mangle]
pub extern "C" fn peer_start(workers: u32) {
    ThreadPoolBuilder::new().num_threads(workers as usize).stack_size(64 << 20).build_global().unwrap();
}

#[no_mangle]
pub extern "C" fn peer_fib(n: u64) -> u64 {
    in_pool(|| fib(n))
}

#[no_mangle]
pub extern "C" fn peer_sum_one(lo: u64, hi: u64) -> u64 {
    in_pool(|| sum(lo, hi))
}

#[no_mangle]
pub extern "C" fn peer_sum_both(lo: u64, hi: u64) -> u64 {
    in_pool(|| sum(lo, hi))
}

#[no_mangle]
pub extern "C" fn peer_queens(board: Board) -> u64 {
    in_pool(|| queens(board))
}

#[no_mangle]
pub extern "C" fn peer_uts(root: Node) -> u64 {
    in_pool(move || visit(&root))
}

#[no_mangle]
pub extern "C" fn peer_sort(items: usize, lo: usize, hi: usize) {
    in_pool(|| sort(items, lo, hi))
}

#[no_mangle]
pub extern "C" fn peer_fork_all(cells: usize, count: usize) {
    rayon::scope(|scope| (0..count).for_each(|i| scope.spawn(move |_| unsafe { flat_job(cells + 8 * i) })))
}

#[no_mangle]
pub extern "C" fn peer_submit(cell: usize) {
    rayon::spawn(move || unsafe { flat_job(cell) })
}
