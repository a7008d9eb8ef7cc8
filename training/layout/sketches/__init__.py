"""Quick drawings of legends in many more manners than the generator's programs have."""
