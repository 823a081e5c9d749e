"""The compiled inner loops: sorting, searching, dividing and routing. They see only arrays of numbers."""
