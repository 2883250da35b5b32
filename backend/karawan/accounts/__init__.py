"""Who people are: users, their speakers, consent, and the links and tokens that sign them in."""
