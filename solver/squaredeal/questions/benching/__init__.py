"""The parts of `bench`: what is run, how one run is measured, and how runs are kept and summed up."""
