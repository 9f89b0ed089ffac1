//! Turn one word into another, a letter at a time, in every shortest way.

use std::error::Error;

use search_core::Query;

const WORDS: &str = "bold bolt card cold cord core corm form ward ware warm wold word wore worm";

fn differences(a: &str, b: &str) -> u32 {
    a.chars().zip(b.chars()).map(|(a, b)| u32::from(a != b)).sum()
}

fn main() -> Result<(), Box<dyn Error>> {
    let rungs =
        |&word: &&'static str| WORDS.split(' ').filter(move |next| differences(word, next) == 1);
    let ladders = Query::unweighted("cold", rungs)
        .goal(|&word| word == "warm")
        .heuristic(|word| differences(word, "warm"))
        .all_shortest_paths()?;
    println!("{} ladders:", ladders.count()?);
    for ladder in ladders.iter() {
        println!("{}", ladder.join(" > "));
    }
    Ok(())
}
