wayberm_c_tests()
