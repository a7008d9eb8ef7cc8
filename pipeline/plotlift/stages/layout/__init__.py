"""The layout stage: a network marks the plot areas, the tick labels and the legend entries of a whole figure."""
