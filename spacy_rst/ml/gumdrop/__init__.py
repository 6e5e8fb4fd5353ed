"""GumDrop (Yu et al. 2019): unlike members label each word, and a metalearner weighs them."""
