// Keeps each game's best score between visits. `src/main.rs` declares these.

const keyOf = (game: string): string => `rubble best score in ${game}`;

export function readBest(game: string): number {
  try {
    return Math.max(0, Number(localStorage.getItem(keyOf(game))) || 0);
  } catch {
    return 0;
  }
}

export function keepBest(game: string, score: number): void {
  try {
    // Another tab may have done better.
    localStorage.setItem(keyOf(game), String(Math.max(score, readBest(game))));
  } catch {
    // Storage is full or switched off, so the score lasts for this visit.
  }
}
