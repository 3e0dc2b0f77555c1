"""Finding genes in bacterial genomes."""
