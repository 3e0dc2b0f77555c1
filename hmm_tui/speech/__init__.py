"""Speech: audio features, an HMM for each word, and the word loop."""
