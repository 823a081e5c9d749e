"""Decision-tree split criteria: exact searches, trees and the arithmetic behind them."""
