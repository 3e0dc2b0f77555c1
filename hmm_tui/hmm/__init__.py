"""The Markov chain, the emission families, Baum-Welch and live decoding."""
