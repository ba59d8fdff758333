"""The values of integrals at concrete numbers. Part of the model, so it shares nothing with the kernel.

curves      a body on an interval where it is one smooth formula, and its sign there
closed      the integrals that have exact values
intervals   a number that is only known to lie between two others
growth      how a body behaves towards an end
quadrature  enclosures of the other integrals
pieces      cuts the domain where the body switches, and adds up. The one to call
"""
