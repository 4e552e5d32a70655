//! `wave-peers PEER EXAMPLE.txt SIDE SEED` fills a square level from the example's 3×3 squares, and prints the
//! milliseconds that took. PEER is `wfc` or `ghx_proc_gen`. A peer that meets a contradiction starts again, as each
//! is meant to be used. Neither joins the ground, or places anything on it.

use std::collections::BTreeMap;
use std::error::Error;
use std::num::NonZeroU32;
use std::time::Instant;

use coord_2d::Size;
use ghx_proc_gen::generator::RngMode;
use ghx_proc_gen::generator::builder::GeneratorBuilder;
use ghx_proc_gen::generator::model::ModelCollection;
use ghx_proc_gen::generator::rules::RulesBuilder;
use ghx_proc_gen::generator::socket::{SocketCollection, SocketsCartesian2D};
use ghx_proc_gen::ghx_grid::cartesian::grid::CartesianGrid;
use rand::SeedableRng;
use rand::rngs::StdRng;
use wfc::overlapping::OverlappingPatterns;
use wfc::wrap::WrapNone;

const PATTERN: usize = 3;
const RETRIES: u32 = 50;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [peer, file, side, seed] = &arguments[..] else {
        return Err("usage: wave-peers PEER EXAMPLE.txt SIDE SEED".into());
    };
    let text = std::fs::read_to_string(file)?;
    let rows: Vec<_> = text.lines().map(str::as_bytes).collect();
    let started = Instant::now();
    match peer.as_str() {
        "wfc" => run_wfc(&rows, side.parse()?, seed.parse()?)?,
        "ghx_proc_gen" => run_ghx_proc_gen(&rows, side.parse()?, seed.parse()?)?,
        _ => return Err("PEER is wfc or ghx_proc_gen".into()),
    }
    println!("{}", started.elapsed().as_secs_f64() * 1e3);
    Ok(())
}

fn run_wfc(rows: &[&[u8]], side: u32, seed: u64) -> Result<()> {
    let size = Size::new(rows[0].len() as u32, rows.len() as u32);
    let example = grid_2d::Grid::new_fn(size, |cell| rows[cell.y as usize][cell.x as usize]);
    let pattern = NonZeroU32::try_from(PATTERN as u32)?;
    let statistics = OverlappingPatterns::new_original_orientation(example, pattern).global_stats();
    let mut random = StdRng::seed_from_u64(seed);
    for _ in 0..RETRIES {
        let mut run = wfc::RunOwn::new_wrap(Size::new(side, side), &statistics, WrapNone, &mut random);
        if run.collapse(&mut random).is_ok() {
            return Ok(());
        }
    }
    Err("wfc met a contradiction in every try".into())
}

/// This crate has only tiles with sockets. So each square is a tile, and each part by which squares overlap a socket.
fn run_ghx_proc_gen(rows: &[&[u8]], side: u32, seed: u64) -> Result<()> {
    let mut counts = BTreeMap::<Vec<&[u8]>, u32>::new();
    for band in rows.windows(PATTERN) {
        for x in 0..=rows[0].len() - PATTERN {
            *counts.entry(band.iter().map(|row| &row[x..x + PATTERN]).collect()).or_default() += 1;
        }
    }
    let mut sockets = SocketCollection::new();
    let mut sockets_by_part = BTreeMap::new();
    let mut socket_of = |axis: char, part: Vec<u8>| {
        *sockets_by_part.entry((axis, part)).or_insert_with(|| {
            let socket = sockets.create();
            sockets.add_connection(socket, [socket]);
            socket
        })
    };
    let mut models = ModelCollection::new();
    for (square, count) in counts {
        let columns_from =
            |first: usize| square.iter().flat_map(|row| &row[first..first + PATTERN - 1]).copied().collect();
        let tile = SocketsCartesian2D::Simple {
            x_neg: socket_of('x', columns_from(0)),
            x_pos: socket_of('x', columns_from(1)),
            y_neg: socket_of('y', square[..PATTERN - 1].concat()),
            y_pos: socket_of('y', square[1..].concat()),
        };
        models.create(tile).with_weight(count as f32);
    }
    let mut generator = GeneratorBuilder::new()
        .with_rules(RulesBuilder::new_cartesian_2d(models, sockets).build()?)
        .with_grid(CartesianGrid::new_cartesian_2d(side, side, false, false))
        .with_max_retry_count(RETRIES)
        .with_rng(RngMode::Seeded(seed))
        .build()?;
    generator.generate_grid()?;
    Ok(())
}
