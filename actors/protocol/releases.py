"""Protocol numbers, named for the first release that speaks each."""

V1_20_2 = 764
V1_20_3 = 765
V1_20_5 = 766
V1_21 = 767
V1_21_2 = 768
V1_21_4 = 769
V1_21_5 = 770
V1_21_6 = 771
V1_21_9 = 773
V1_21_11 = 774
V26_1 = 775
V26_2 = 776
V26_3 = 777
