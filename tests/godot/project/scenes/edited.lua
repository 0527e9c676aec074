require("wayberm").world {}
